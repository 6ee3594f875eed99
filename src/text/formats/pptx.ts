import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import type { Source } from './format.js';

export function convert(source: Source): DocumentText {
  return { text: anydocMarkdown(source) };
}
