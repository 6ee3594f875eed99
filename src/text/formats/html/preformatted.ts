import { BLOCK_EDGE, block, type Context, escapeHtml, INVISIBLE } from './markup.js';
import { BLOCK, type Element, findAll, type Node, UNSEEN } from './tree.js';

export function preformatted(element: Element, context: Context): string {
  const code = escapeHtml(codeOf(element).replace(INVISIBLE, '').replace(/^\n/, '').trimEnd());
  if (context.isOneLine) return block(code.replaceAll('\n', BLOCK_EDGE), context);
  const classes = [element, ...findAll(element, /^code$/)]
    .map(({ attributes }) => attributes.class)
    .join(' ');
  const language = /\blanguage-[\w+#-]+/.exec(classes)?.[0] ?? '';
  return code && `<pre><code class="${language}">${code}</code></pre>`;
}

function codeOf(node: Node): string {
  if (typeof node === 'string') return node;
  if (node.name === 'br') return '\n';
  if (UNSEEN.test(node.name)) return '';
  const code = node.children.map(codeOf).join('');
  if (node.name === 'sup') return `^${code}`;
  if (node.name === 'del' || node.name === 's') return `~~${code}~~`;
  return BLOCK.test(node.name) && !code.endsWith('\n') ? `${code}\n` : code;
}
