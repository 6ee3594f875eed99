import { htmlToMarkdown } from '@mdream/js';
import { oneLine } from '../../../support/format.js';
import { withoutEmbeddedData } from '../embedded-data.js';
import { NOTE_END, NOTE_START } from './markup.js';
import { simplify } from './simplify.js';
import { readClassStyles } from './styles.js';
import { findAll, parseHtml, textOf } from './tree.js';

/** A page's body as Markdown, and its `<title>`. */
export function readHtml(html: string): { markdown: string; title: string } {
  // HTML's own first parsing step, which the parser leaves out.
  const root = parseHtml(html.replace(/\r\n?/g, '\n'));
  const page = { classStyles: readClassStyles(root), tableSlots: 0 };
  const context = { isOneLine: false, isStruck: false, isHidden: false, symbolFont: undefined, page };
  // Editors cut a word into several runs of one style.
  const plain = simplify(root.children, context).replace(/<\/(b|i|del)><\1>/g, '');
  const markdown = htmlToMarkdown(plain).replaceAll(NOTE_START, '[').replaceAll(NOTE_END, ']');
  const [title = ''] = findAll(root, /^title$/, /^svg$/);
  return { markdown: withoutEmbeddedData(markdown), title: oneLine(textOf(title)) };
}

/** The title is not on the page, so it goes in a comment, where the outline finds it. */
export function withTitle(markdown: string, title: string): string {
  const isRedundant = markdown.split('\n', 1)[0] === `# ${title}`;
  if (title === '' || isRedundant || markdown.trim() === '') return markdown;
  return `<!-- title: ${title.replaceAll('-->', '→')} -->\n\n${markdown}`;
}
