import type { DocumentText } from '../document-text.js';
import { damaged, type Source } from './format.js';

export function convert(_source: Source): DocumentText {
  throw damaged('a mail');
}
