import { clip, count, formatNumber, printable, quote } from '../support/format.js';
import type { Hit, SearchRequest, SearchResult } from './result.js';

export const DEFAULT_LIMIT = 8;
const NAMED_COPIES = 2;
/** Wildcards, regular expressions and runs of symbols, all of which search drops. */
const LOOKS_LIKE_PATTERN = /\w\*|\*\.|\\[dwsb]|\[[^\]]*\]|\.[*+]|^[^\p{L}\p{N}]*$/u;

export function headlineOf({ id, lines, page, pageKind = 'page', isOcr, trail, copies }: Hit): string {
  const others = copies.length > NAMED_COPIES ? ' and others' : '';
  const parts = [
    `${id}:${lines.join('-')}`,
    page !== undefined && `(${pageKind} ${page})${isOcr ? ' (OCR)' : ''}`,
    clip(trail.map((heading) => clip(heading, 60)).join(' > '), 160),
    copies.length > 0 && `(also in ${copies.slice(0, NAMED_COPIES).join(', ')}${others})`,
  ];
  return printable(parts.filter(Boolean).join(' '));
}

/** It does not repeat the query, which would only cost tokens. */
export function adviceForNoHits(
  { query, path, tag }: SearchRequest,
  { searched, pending }: SearchResult,
  grep: string,
): string {
  if (pending > 0) return 'No hits yet in the part that is indexed. Repeat this search shortly.';
  if (path && searched === 0)
    return `No hits: no documents are in ${quote(path)}. Try another path, or none.`;
  if (LOOKS_LIKE_PATTERN.test(query)) return `No hits. ${adviceForPatterns(grep)}`;
  const filters = [path && 'path', tag && 'tag'].filter(Boolean);
  const ideas: string[] = [];
  if (/["“]/.test(query)) ideas.push('the words without quotes');
  if (filters.length > 0) ideas.push(`no ${filters.join(' or ')}`);
  ideas.push('other words or synonyms, spelt in full');
  return `No hits in ${count(searched, 'document')}. Try ${ideas.join(', or ')}, or ${grep} for a part of a word.`;
}

/** What follows the hits, or an empty string. `grep` is what the reader knows that tool as. */
export function adviceAfterHits(
  { query }: SearchRequest,
  { hits, hasMore }: SearchResult,
  grep: string,
): string {
  if (LOOKS_LIKE_PATTERN.test(query)) return adviceForPatterns(grep);
  const hasUnnamedCopies = hits.some(({ copies }) => copies.length > NAMED_COPIES);
  return hasMore || hasUnnamedCopies
    ? `These are the best of more matches. For all of them, and exact counts, use ${grep}.`
    : '';
}

function adviceForPatterns(grep: string): string {
  return `Search matches whole words, and ignores symbols and wildcards. For exact text or a pattern, use ${grep}.`;
}

/** What the search did not cover, or an empty string. */
export function caveatOf(
  { pending, unread, limitReached, ocrPending, searched }: SearchResult,
  grep: string,
): string {
  const caveats: string[] = [];
  if (pending > 0) {
    caveats.push(
      `Still indexing: ${formatNumber(pending)} of ${count(searched, 'document')} to go, so hits may be missing. Search again shortly.`,
    );
  }
  if (unread.total > 0) {
    const named =
      printable(unread.ids.map(quote).join(', ')) + (unread.total > unread.ids.length ? ' and others' : '');
    caveats.push(
      `Only the names of ${count(unread.total, 'document')} were searched, being too large or unreadable: ${named}. Use ${grep} to search inside them, or to learn why it can't.`,
    );
  }
  if (limitReached) caveats.push(`A limit was reached: ${limitReached}. Use ${grep} for every match.`);
  if (ocrPending > 0)
    caveats.push(
      `OCR has ${count(ocrPending, 'scanned page')} left to read, so their text was not searched.`,
    );
  return caveats.join(' ');
}
