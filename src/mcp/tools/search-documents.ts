import type { ContentBlock } from '@modelcontextprotocol/server';
import { adviceForNoHits, caveatOf, DEFAULT_LIMIT, headlineOf } from '../../library/search-wording.js';
import { clip, printable } from '../../support/format.js';
import type { RequestContext } from '../service.js';
import type { SearchInput } from './definitions.js';
import { listBudget, textBlock } from './tool.js';

export async function searchDocuments(
  input: SearchInput,
  { library, settings }: RequestContext,
): Promise<ContentBlock[]> {
  const request = { ...input, limit: input.limit ?? DEFAULT_LIMIT };
  const result = await library.search(request);
  const caveat = caveatOf(result).replace(/.+/, '[$&]\n\n');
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
