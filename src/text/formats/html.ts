import type { DocumentText } from '../document-text.js';
import type { Source } from './format.js';
import { readHtml, withTitle } from './html/markdown.js';

export function convert({ bytes }: Source): DocumentText {
  const { markdown, title } = readHtml(new TextDecoder().decode(bytes));
  return { text: withTitle(markdown, title) };
}
