import type { Update } from '../../library/feed/update.js';
import { foldLoosely } from '../../support/unicode.js';
import type { Prepared } from './messages.js';
import { splitDocument } from './sections.js';

export default function prepare(updates: readonly Update[]): Prepared[] {
  return updates.map(({ id, entry }) => {
    if (!entry) return { id };
    const { version, isPostponed, content = { text: '' } } = entry;
    const { tags, sections } = splitDocument(id, content);
    const packed = {
      locations: JSON.stringify(sections.map(({ hash, location }) => [hash, location])),
      bodies: JSON.stringify(sections.map(({ bodyTerms }) => bodyTerms)),
      heads: JSON.stringify(sections.map(({ headTerms }) => headTerms)),
    };
    return { id, entry: { version, isPostponed, tags: tags.map(foldLoosely), sections: packed } };
  });
}
