import type { Update } from '../../library/feed/update.js';
import type { Prepared } from './messages.js';
import { splitDocument } from './sections.js';

export default function prepare(updates: readonly Update[]): Prepared[] {
  return updates.map(({ id, entry }) => {
    if (!entry) return { id };
    const { version, isPostponed, isUnread = false, isConverted = false, content = { text: '' } } = entry;
    const { title, tags, sections } = splitDocument(id, content, isConverted);
    const packed = {
      locations: JSON.stringify(sections.map(({ hash, location }) => [hash, location])),
      bodies: JSON.stringify(sections.map(({ bodyTerms }) => bodyTerms)),
      heads: JSON.stringify(sections.map(({ headTerms }) => headTerms)),
      grams: JSON.stringify(sections.map(({ grams }) => grams)),
      seams: JSON.stringify(sections.map(({ seamTerms }) => seamTerms)),
    };
    return {
      id,
      entry: { version, isPostponed, isUnread, title, length: sections.length, tags, sections: packed },
    };
  });
}
