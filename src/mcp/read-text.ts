import type { ReadableText } from '../library/reader.js';
import { quote } from '../support/format.js';
import type { RequestContext } from './context.js';

const PROGRESS_MS = 500;

/** A document's text. Converters don't say how far they are, so progress only shows that the work goes on. */
export async function readText(
  id: string,
  { library, cancel, reportProgress }: RequestContext,
): Promise<ReadableText> {
  const timer = setInterval(() => reportProgress(`Getting the text of ${quote(id)}`), PROGRESS_MS);
  try {
    return await library.reader.text(id, cancel);
  } finally {
    clearInterval(timer);
  }
}
