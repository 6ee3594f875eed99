import type { ReadableText } from '../library/reader.js';
import { quote } from '../support/format.js';
import type { RequestContext } from './context.js';
import { withProgress } from './progress.js';

export function readText(id: string, context: RequestContext): Promise<ReadableText> {
  const reading = context.library.reader.text(id, context.cancel);
  return withProgress(context, `Getting the text of ${quote(id)}`, reading);
}
