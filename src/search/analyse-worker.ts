import { foldLoosely } from '../support/unicode.js';
import { type DocumentText, decode } from '../text/decode.js';
import type { Prepared, Source, Update } from './protocol.js';
import { splitDocument } from './sections.js';

export default function prepare(updates: readonly Update[]): Prepared[] {
  return updates.map((update) => {
    if (!update.source) return { id: update.id };
    const { id, version, source } = update;
    const { tags, sections } = splitDocument(id, textOf(source));
    const conversion = source.kind === 'converted' ? source.result : undefined;
    return {
      id,
      entry: {
        version,
        sections: {
          places: JSON.stringify(sections.map(({ hash, place }) => [hash, place])),
          bodies: JSON.stringify(sections.map(({ bodyTerms }) => bodyTerms)),
          heads: JSON.stringify(sections.map(({ headTerms }) => headTerms)),
        },
        conversion,
        tags: tags.map(foldLoosely),
        isPostponed: source.kind === 'postponed',
      },
    };
  });
}

function textOf(source: Source): DocumentText {
  if (source.kind === 'bytes') return { text: decode(source.bytes, source.encoding) ?? '' };
  return source.kind === 'converted' && 'text' in source.result ? source.result : { text: '' };
}
