import { clip, count, formatNumber, printable, quote } from '../support/format.js';
import type { Hit, SearchRequest, SearchResult } from './result.js';

export const DEFAULT_LIMIT = 8;
const NAMED_COPIES = 2;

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
): string {
  if (pending > 0) return 'No hits yet in the part that is indexed. Repeat this search shortly.';
  if (path && searched === 0)
    return `No hits: no documents are in ${quote(path)}. Try another path, or none.`;
  const filters = [path && 'path', tag && 'tag'].filter(Boolean);
  const ideas: string[] = [];
  if (/["“]/.test(query)) ideas.push('the words without quotes');
  if (filters.length > 0) ideas.push(`no ${filters.join(' or ')}`);
  ideas.push('other words or synonyms, spelt in full');
  return `No hits in ${count(searched, 'document')}. Try ${ideas.join(', or ')}, or list the documents.`;
}

/** What the search did not cover, or an empty string. */
export function caveatOf({ pending, postponed, ocrPending, searched }: SearchResult): string {
  const caveats: string[] = [];
  if (pending > 0) {
    caveats.push(
      `Still indexing: ${formatNumber(pending)} of ${count(searched, 'document')} to go, so hits may be missing. Search again shortly.`,
    );
  } else if (postponed > 0) {
    caveats.push(
      `Only the names of ${count(postponed, 'document')} were searched: they could not be read. "docs-mcp check" says why.`,
    );
  }
  if (ocrPending > 0)
    caveats.push(
      `OCR has ${count(ocrPending, 'scanned page')} left to read, so their text was not searched.`,
    );
  return caveats.join(' ');
}
