import type { ContentBlock } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Search } from '../../search/search.js';
import {
  adviceAfterHits,
  adviceForNoHits,
  caveatOf,
  DEFAULT_LIMIT,
  headlineOf,
} from '../../search/wording.js';
import { clip, printable } from '../../support/format.js';
import type { RequestContext } from '../context.js';
import { listBudget, type ToolDefinition, textBlock } from './tool.js';

const INPUT = z.strictObject({
  query: z.string().describe('Keywords, a question, an identifier or an "exact phrase"'),
  path: z.string().optional().describe('Only in this folder, document or glob'),
  tag: z.string().optional().describe('Only documents with this tag'),
  limit: z.coerce.number().int().min(1).max(20).optional().describe('8 by default'),
});

export const SEARCH_DOCUMENTS: ToolDefinition<typeof INPUT> = {
  name: 'search_documents',
  title: 'Search documents',
  description:
    'Search the text, titles and paths of all documents, PDF and Office included. Returns the best sections as id:first line-last line, with a snippet. Pass those lines to read_document for the rest.',
  input: INPUT,
  isOffered: ({ search }) => search !== undefined,
  run: searchDocuments,
};

const GREP = 'grep_documents';

async function searchDocuments(
  input: z.infer<typeof INPUT>,
  { search, links, settings }: RequestContext,
): Promise<ContentBlock[]> {
  const request = { ...input, limit: input.limit ?? DEFAULT_LIMIT };
  const result = await (search as Search).run(request);
  const missing = clip(caveatOf(result, GREP), Math.floor(listBudget(settings) / 3));
  const caveat = missing === '' ? '' : `[${missing}]\n\n`;
  if (result.hits.length === 0) {
    const advice = [adviceForNoHits(request, result, GREP), await (await links()).adviceForTag(input.tag)]
      .join(' ')
      .trim();
    return [textBlock(caveat + clip(advice, listBudget(settings) - caveat.length))];
  }
  const footerFor = (hasMore: boolean): string => {
    const advice = adviceAfterHits(request, { ...result, hasMore }, GREP);
    return advice === '' ? '' : `\n\n[${advice}]`;
  };
  const budget = listBudget(settings) - caveat.length - footerFor(true).length;

  // Snippets shrink before any hit is dropped.
  const headlines = result.hits.map(headlineOf);
  const spare = Math.max(0, Math.floor((budget - headlines.join('\n\n').length) / headlines.length) - 3);
  let text = '';
  let { hasMore } = result;
  for (const [index, { snippet }] of result.hits.entries()) {
    const excerpt = snippet.text && spare >= 20 ? `\n  ${clip(printable(snippet.text), spare)}` : '';
    const entry = `${index > 0 ? '\n\n' : ''}${headlines[index]}${excerpt}`;
    if (index > 0 && text.length + entry.length > budget) {
      hasMore = true;
      break;
    }
    text += entry;
  }
  return [textBlock(caveat + clip(text, budget) + footerFor(hasMore))];
}
