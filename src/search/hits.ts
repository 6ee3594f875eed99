import { type Library, versionKey } from '../library/library.js';
import { DocsError } from '../support/errors.js';
import { Lines } from '../text/lines.js';
import type { IndexedDocument, RankedSection } from './keyword/messages.js';
import { withoutLinkTargets } from './markup.js';
import { holdsPhrases, type Query } from './query.js';
import type { Hit } from './result.js';
import { snippetOf } from './snippet.js';

/** The text that a section was indexed from. Nothing when its document has gone, is hidden now, or has changed. */
export async function currentText(library: Library, section: RankedSection): Promise<string | undefined> {
  // One that was indexed without text has none to show, and may be slow to find that out again.
  if (section.location.end === 0) {
    const [served] = await stillCurrent(library, [section]);
    return served === undefined ? undefined : '';
  }
  try {
    const file = await library.reader.file(section.id, 'request');
    if (!file || versionKey(file.document) !== section.version) return undefined;
    return (await library.reader.textOf(file)).text;
  } catch (error) {
    if (error instanceof DocsError) return undefined;
    throw error;
  }
}

/** The ids of those that are still served, in the version that was indexed. */
export async function stillCurrent(library: Library, indexed: readonly IndexedDocument[]): Promise<string[]> {
  const found = await Promise.all(indexed.map(({ id }) => library.find(id)));
  const current = indexed.filter(({ id, version }, index) => {
    const document = found[index];
    return document?.id === id && versionKey(document) === version;
  });
  return current.map(({ id }) => id);
}

/** Nothing when the section lacks a quoted phrase. */
export function describeHit(
  { id, location }: RankedSection,
  text: string,
  query: Query,
  snippetLength: number,
): Omit<Hit, 'copies'> | undefined {
  const { start, bodyStart, end, page, trail } = location;
  const whole = text.slice(start, end);
  if (!holdsPhrases(`${id}\n${trail.join('\n')}\n${withoutLinkTargets(whole)}`, query.phrases))
    return undefined;

  const inBody = snippetOf(text.slice(bodyStart, end), query, snippetLength);
  if (bodyStart === start) return { id, lines: location.lines, page, trail, snippet: inBody };
  // The first section holds the front matter too, which is worth showing only when the match is there.
  if (inBody.matches.length === 0) {
    const inWhole = snippetOf(whole, query, snippetLength);
    if (inWhole.matches.length > 0) return { id, lines: location.lines, page, trail, snippet: inWhole };
  }
  const [first, last] = location.lines;
  const firstOfBody = first + new Lines(text.slice(start, bodyStart)).count;
  return { id, lines: [Math.min(firstOfBody, last), last], page, trail, snippet: inBody };
}
