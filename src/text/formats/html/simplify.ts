// Rewrites a page in the few tags that the Markdown converter gets right.
import { oneLine } from '../../../support/format.js';
import { renderList } from './lists.js';
import {
  address,
  BLOCK_EDGE,
  block,
  type Context,
  escapeHtml,
  INVISIBLE,
  joinBlocks,
  NOTE_END,
  NOTE_START,
  note,
  startsWithBlock,
  wrap,
} from './markup.js';
import { preformatted } from './preformatted.js';
import { asScript } from './scripts.js';
import { inSymbolFont, styleOf } from './styles.js';
import { renderTable } from './tables.js';
import { BLOCK, contains, type Element, findAll, type Node, textOf, UNSEEN } from './tree.js';
import { WIDGETS } from './widgets.js';

const INLINE_TAGS = new Map(Object.entries({ b: 'b', strong: 'b', i: 'i', em: 'i' }));
const PERMALINK_SIGN = /^[#¶\u200b]$/;
const CODE = /^(?:code|kbd|samp|tt)$/;

export function simplify(nodes: readonly Node[], context: Context): string {
  let blocks = '';
  let inline = '';
  const paragraph = (): string => (inline.trim() === '' ? '' : `<p>${inline.trim()}</p>`);
  for (const node of nodes) {
    const html = typeof node === 'string' ? renderText(node, context) : renderStyled(node, context);
    if (startsWithBlock(html)) {
      blocks += paragraph() + html;
      inline = '';
    } else inline += html;
  }
  return blocks === '' ? inline : blocks + paragraph();
}

function renderText(source: string, { symbolFont, isStruck }: Context): string {
  const text = symbolFont ? inSymbolFont(source, symbolFont) : source;
  const html = escapeHtml(text.replace(INVISIBLE, '').replace(/[ \t\n\f\xa0]+/g, ' '));
  return isStruck ? wrap('<del>', html, '</del>') : html;
}

function renderStyled(element: Element, outer: Context): string {
  // KaTeX writes each formula twice, and this copy is only glyphs.
  if (UNSEEN.test(element.name) || element.attributes.class === 'katex-html') return '';
  const style = styleOf(element, outer.page.classStyles);
  const context = {
    ...outer,
    isStruck: outer.isStruck || style.isStruck,
    isHidden: outer.isHidden || style.isHidden,
    symbolFont: (style.font ?? outer).symbolFont,
  };
  let html = renderElement(element, context);
  if (style.script && !hasBlocks(element)) html = asScript(style.script, html, oneLine(textOf(element)));
  if (style.isHidden && !outer.isHidden) html = markHidden(element, html, context);
  return style.isBlock && !BLOCK.test(element.name) ? ` ${html} ` : html;
}

function renderElement(element: Element, context: Context): string {
  const { name, children, attributes } = element;
  const widget = WIDGETS.get(name);
  if (widget) return widget(element);
  if (name === 'table') return renderTable(element, context, simplify);
  if (/^(?:ul|ol|menu)$/.test(name)) return renderList(element, context, simplify);
  if (name === 'pre' || name === 'xmp') return preformatted(element, context);
  if (name === 'br') return context.isOneLine ? BLOCK_EDGE : '<br>';
  if (name === 'hr') return context.isOneLine ? BLOCK_EDGE : '<hr>';
  if (/^h[1-6]$/.test(name) && findAll(element, /^(?:p|tr|li)$/).length <= 1) {
    const heading = joinBlocks(simplify(children, { ...context, isOneLine: true }), ' ');
    return block(heading, context, heading ? name : 'p');
  }
  if (name === 'a' && attributes.href) return link(element, context);

  const html = simplify(children, context);
  if (name === 'blockquote') return block(html, context, name);
  if ((name === 'dt' || name === 'summary') && !contains(element, BLOCK))
    return block(wrap('<b>', html, '</b>'), context);
  if (BLOCK.test(name)) return block(html, context);
  if (name === 'button' || name === 'label') return ` ${html} `;
  if (name === 'q' && !hasBlocks(element)) return wrap('“', html, '”');
  if (name === 'rt') return wrap('(', html, ')');
  const tag = CODE.test(name) ? 'code' : INLINE_TAGS.get(name);
  // Markdown has no marks around blocks or line breaks, and none inside code.
  const fits = tag && !html.includes(BLOCK_EDGE) && !(tag === 'code' ? /</ : /<(?:br|[bi])>/).test(html);
  return fits && !hasBlocks(element) ? wrap(`<${tag}>`, html, `</${tag}>`) : html;
}

function hasBlocks(element: Element): boolean {
  return BLOCK.test(element.name) || contains(element, BLOCK);
}

function link(element: Element, context: Context): string {
  const href = address(element.attributes.href ?? '');
  if (href.startsWith('javascript:')) return simplify(element.children, context);
  if (href.startsWith('#') && PERMALINK_SIGN.test(textOf(element).trim())) return '';
  const start = `<a href="${escapeHtml(href)}">`;
  // A Markdown link is one line, so a link around a whole section follows it.
  if (contains(element, /^(?:h[1-6]|table|ul|ol|pre)$/)) {
    return simplify([...element.children, { ...element, children: ['link'] }], context);
  }
  const html = simplify(element.children, { ...context, isOneLine: true });
  return wrap(start, html.replaceAll(BLOCK_EDGE, ' '), '</a>');
}

/** It may be a closed tab or an old value, so it is kept, and told apart. */
function markHidden(element: Element, html: string, context: Context): string {
  if (html.replace(/<[^<>]*>|\ufdd1/g, '').trim() === '') return '';
  if (!hasBlocks(element)) return ` ${NOTE_START}hidden: ${html.trim()}${NOTE_END} `;
  return block(note('hidden at first:'), context) + html + block(note('end of hidden part'), context);
}
