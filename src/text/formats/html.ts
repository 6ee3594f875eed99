import { htmlToMarkdown } from '@mdream/js';
import type { DocumentText } from '../document-text.js';
import { withoutEmbeddedData } from './embedded-data.js';
import type { Source } from './format.js';

export function convert({ bytes }: Source): DocumentText {
  // HTML's own first parsing step, which the converter leaves out.
  const html = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  return { text: withoutEmbeddedData(htmlToMarkdown(html)) };
}
