import { htmlToMarkdown } from '@mdream/js';
import { type DocumentText, decodeOrExplain } from '../decode.js';
import { withoutEmbeddedData } from './embedded-data.js';
import type { ConversionJob } from './job.js';

export function convertHtml({ id, bytes, encoding }: ConversionJob): DocumentText {
  // HTML's own first parsing step, which the converter leaves out.
  const html = decodeOrExplain(id, bytes, encoding).replace(/\r\n?/g, '\n');
  return { text: withoutEmbeddedData(htmlToMarkdown(html)) };
}
