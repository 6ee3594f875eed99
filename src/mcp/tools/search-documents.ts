import type { ContentBlock } from '@modelcontextprotocol/server';
import type { Hit, SearchRequest, SearchResult } from '../../library/search.js';
import { clip, count, formatNumber, printable, quote } from '../../support/format.js';
import type { RequestContext } from '../service.js';
import type { SearchInput } from './definitions.js';
import { listBudget, textBlock } from './tool.js';

export const DEFAULT_LIMIT = 8;
const NAMED_COPIES = 2;

export async function searchDocuments(
  input: SearchInput,
  { library, settings }: RequestContext,
): Promise<ContentBlock[]> {
  const request = { ...input, limit: input.limit ?? DEFAULT_LIMIT };
  const result = await library.search(request);
  const progress =
    result.pending > 0
      ? `\n\n[Still indexing: ${formatNumber(result.pending)} of ${count(result.searched, 'document')} to go, so hits may be missing. Search again shortly.]`
      : '';
  const budget = listBudget(settings) - progress.length;
  if (result.hits.length === 0) return [textBlock(clip(adviceForNoHits(request, result), budget) + progress)];

  // Snippets shrink before any hit is dropped.
  const headlines = result.hits.map(headlineOf);
  const spare = Math.max(0, Math.floor((budget - headlines.join('\n\n').length) / headlines.length) - 3);
  let text = '';
  for (const [index, { snippet }] of result.hits.entries()) {
    const excerpt = snippet.text && spare >= 20 ? `\n  ${clip(printable(snippet.text), spare)}` : '';
    const entry = `${index > 0 ? '\n\n' : ''}${headlines[index]}${excerpt}`;
    if (index > 0 && text.length + entry.length > budget) break;
    text += entry;
  }
  return [textBlock(clip(text, budget) + progress)];
}

export function headlineOf({ id, lines, page, trail, copies }: Hit): string {
  const others = copies.length > NAMED_COPIES ? ' and others' : '';
  const parts = [
    `${id}:${lines.join('-')}`,
    page !== undefined && `(page ${page})`,
    clip(trail.map((heading) => clip(heading, 60)).join(' > '), 160),
    copies.length > 0 && `(also in ${copies.slice(0, NAMED_COPIES).join(', ')}${others})`,
  ];
  return printable(parts.filter(Boolean).join(' '));
}

/** It does not repeat the query, which would only cost tokens. */
export function adviceForNoHits({ query, path, tag }: SearchRequest, { searched }: SearchResult): string {
  if (path && searched === 0)
    return `No hits: no documents are in ${quote(path)}. Try another path, or none.`;
  const ideas = [
    /["“]/.test(query) && 'the words without quotes',
    (path || tag) && `no ${[path && 'path', tag && 'tag'].filter(Boolean).join(' or ')}`,
    'other words or synonyms, spelt in full',
  ];
  return `No hits in ${count(searched, 'document')}. Try ${ideas.filter(Boolean).join(', or ')}, or list the documents.`;
}
