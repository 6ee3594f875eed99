import type { ContentBlock } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Search } from '../../search/search.js';
import { adviceForNoHits, caveatOf, DEFAULT_LIMIT, headlineOf } from '../../search/wording.js';
import { clip, printable } from '../../support/format.js';
import type { RequestContext } from '../context.js';
import { listBudget, type ToolDefinition, textBlock } from './tool.js';

const INPUT = z.strictObject({
  query: z.string().describe('Keywords, a question, an identifier or an "exact phrase"'),
  path: z.string().optional().describe('Only in this folder, document or glob'),
  tag: z.string().optional().describe('Only documents with this front-matter tag'),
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

async function searchDocuments(
  input: z.infer<typeof INPUT>,
  { search, settings }: RequestContext,
): Promise<ContentBlock[]> {
  const request = { ...input, limit: input.limit ?? DEFAULT_LIMIT };
  const result = await (search as Search).run(request);
  const missing = caveatOf(result);
  const caveat = missing === '' ? '' : `[${missing}]\n\n`;
  const budget = listBudget(settings) - caveat.length;
  if (result.hits.length === 0) return [textBlock(caveat + clip(adviceForNoHits(request, result), budget))];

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
  return [textBlock(caveat + clip(text, budget))];
}
