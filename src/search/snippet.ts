import { characterBoundary } from '../support/format.js';
import { analyseToken, STARTS_UNSPACED, TOKEN } from './analyse.js';
import { withoutLinkTargets } from './markup.js';
import type { Query } from './query.js';

export interface Snippet {
  /** On one line. */
  readonly text: string;
  /** Where in `text` the query's words stand. */
  readonly matches: ReadonlyArray<readonly [start: number, end: number]>;
}

interface Match {
  readonly start: number;
  readonly end: number;
  readonly terms: readonly string[];
}

/** The stretch of about `length` characters that holds the most different terms of the query. */
export function snippetOf(section: string, query: Query, length: number): Snippet {
  const text = withoutLinkTargets(section).replace(/\s+/g, ' ').trim();
  const matches = findMatches(text, new Set(query.terms));
  const lead = Math.floor(length / 4);

  const allTerms = new Set(matches.flatMap((match) => match.terms)).size;
  let best = { start: 0, terms: 0 };
  for (const [index, { start }] of matches.entries()) {
    const nearby = matches.slice(index, index + 20).filter((match) => match.end <= start + length - lead);
    const terms = new Set(nearby.flatMap((match) => match.terms)).size;
    if (terms > best.terms) best = { start, terms };
    if (terms === allTerms) break;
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
      .filter((match) => match.start >= start && match.end <= end)
      .map((match) => [match.start + shift, match.end + shift]),
  };
}

/** Cuts at the space when there is one close by. */
function cutNear(text: string, wanted: number, space: number, atMost: number): number {
  return Math.abs(space - wanted) <= 20 && space <= atMost ? space : characterBoundary(text, wanted);
}

export function findMatches(text: string, wanted: ReadonlySet<string>): Match[] {
  const matches: Match[] = [];
  for (const { token, index } of likelyTokens(text, wanted)) {
    const { words, extras, whole } = analyseToken(token);
    const terms = [...words, ...extras, whole ?? ''].filter((term) => wanted.has(term));
    if (terms.length === 0) continue;
    if (!STARTS_UNSPACED.test(token)) {
      matches.push({ start: index, end: index + token.length, terms });
      continue;
    }
    // Such a token can be a whole sentence, so point inside it.
    const places = terms.map((term) => ({ term, start: index + Math.max(0, token.indexOf(term)) }));
    for (const { term, start } of places.toSorted((a, b) => a.start - b.start)) {
      const from = Math.max(start, matches.at(-1)?.end ?? 0);
      if (from < start + term.length) matches.push({ start: from, end: start + term.length, terms: [term] });
    }
  }
  return matches;
}

/** A stem starts as its word does, but for its last two letters at most, so most words need no analysis. */
function* likelyTokens(
  text: string,
  terms: ReadonlySet<string>,
): Generator<{ token: string; index: number }> {
  const starts = [...terms].map((term) =>
    term.slice(0, Math.max(1, Math.min(6, term.length - 2))).replace(/[.*+?^${}()|[\]\\]/g, '\\$&'),
  );
  const clue = new RegExp(`${starts.join('|')}|[^\\0-\\x7f]`, 'gi');
  for (let found = clue.exec(text); found; found = clue.exec(text)) {
    const start = text.lastIndexOf(' ', found.index) + 1;
    clue.lastIndex = text.indexOf(' ', found.index) + 1 || text.length;
    for (const { 0: token, index } of text.slice(start, clue.lastIndex).matchAll(TOKEN))
      yield { token, index: start + index };
  }
}
