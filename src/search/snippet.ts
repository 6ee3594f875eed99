import { characterBoundary, oneLine } from '../support/format.js';
import { findMatches, type Match, totalWorth, WHOLE_WORTH } from './matches.js';
import type { Query } from './query.js';

export interface Snippet {
  /** On one line. */
  readonly text: string;
  /** Where in `text` the query's words stand. */
  readonly matches: ReadonlyArray<readonly [start: number, end: number]>;
}

/** The stretch of about `length` characters that says the most about the query. `byGrams` counts related words too. */
export function snippetOf(section: string, query: Query, length: number, byGrams = false): Snippet {
  const text = oneLine(section);
  const matches = findMatches(text, query, byGrams);
  const lead = Math.floor(length / 4);

  const most = totalWorth(matches);
  let best = { start: 0, worth: 0 };
  // A phrase or an identifier is shown with what follows it, not squeezed in behind looser matches.
  const isWhole = (match: Match): boolean => totalWorth([match]) >= WHOLE_WORTH;
  const hasWhole = matches.some(isWhole);
  for (const [index, first] of matches.entries()) {
    if (hasWhole && !isWhole(first)) continue;
    const { start } = first;
    const nearby = matches
      .slice(index, index + 20)
      .filter((match, position) => position === 0 || match.end <= start + length - lead);
    const worth = totalWorth(nearby);
    if (worth > best.worth) best = { start, worth };
    if (worth >= most) break;
  }

  const from = Math.max(0, Math.min(best.start - lead, text.length - length));
  const start = from === 0 ? 0 : cutNear(text, from, text.indexOf(' ', from) + 1, best.start);
  const to = start + length;
  const end = to >= text.length ? text.length : cutNear(text, to, text.lastIndexOf(' ', to), to);
  const opening = start > 0 ? '…' : '';
  const shift = opening.length - start;
  return {
    text: `${opening}${text.slice(start, end)}${end < text.length ? '…' : ''}`,
    matches: matches
      .filter((match) => match.start >= start && match.start < end)
      .map((match) => [match.start + shift, Math.min(match.end, end) + shift]),
  };
}

/** Cuts at the space when there is one close by. */
function cutNear(text: string, wanted: number, space: number, atMost: number): number {
  return Math.abs(space - wanted) <= 20 && space <= atMost ? space : characterBoundary(text, wanted);
}
