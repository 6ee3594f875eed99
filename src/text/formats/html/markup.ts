// Pieces of the plain HTML that is handed to the Markdown converter.
import type { Node } from './tree.js';

// Unicode reserves these characters for a program's own use.
/** Stand for a note's brackets, which the converter would escape. */
export const NOTE_START = '\ufdd0';
export const NOTE_END = '\ufdd2';
/** The edge of a block in a place where Markdown allows only one line. */
export const BLOCK_EDGE = '\ufdd1';
/** Soft hyphens split words for search, and the marks above must not come from the page. */
export const INVISIBLE = /[\0\xad\ufeff\ufdd0-\ufdd2]/g;

/** What an element inherits from those around it. */
export interface Context {
  /** In a table's cell or a heading. */
  readonly isOneLine: boolean;
  readonly isStruck: boolean;
  readonly isHidden: boolean;
  /** A font that shows other characters than those in the text. */
  readonly symbolFont: string | undefined;
  readonly page: Page;
}

export interface Page {
  readonly classStyles: ReadonlyMap<string, string>;
  /** The places in its tables so far, with those that spans cover. */
  tableSlots: number;
}

export type Render = (nodes: readonly Node[], context: Context) => string;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function note(text: string): string {
  return ` ${NOTE_START}${escapeHtml(text)}${NOTE_END} `;
}

export function block(html: string, { isOneLine }: Context, tag = 'p'): string {
  if (isOneLine) return `${BLOCK_EDGE}${html}${BLOCK_EDGE}`;
  // One paragraph cannot hold another.
  return tag === 'p' && startsWithBlock(html) ? html : `<${tag}>${html}</${tag}>`;
}

export function startsWithBlock(html: string): boolean {
  return /^\s*<(?:p|h[1-6r]|ul|ol|table|pre|blockquote)\b/.test(html);
}

export function joinBlocks(html: string, separator: string): string {
  const blocks = html.split(BLOCK_EDGE).map((part) => part.trim());
  return blocks.filter(Boolean).join(separator);
}

/** Markdown's marks must touch their text, so spaces at the edges move outside. */
export function wrap(start: string, html: string, end: string): string {
  const core = html.trim();
  if (core === '') return html;
  const before = html.trimStart() === html ? '' : ' ';
  const after = html.trimEnd() === html ? '' : ' ';
  return `${before}${start}${core}${end}${after}`;
}

/** A bar in an address would end a table's cell. */
export function address(url: string): string {
  return url.trim().startsWith('data:') ? 'embedded' : url.trim().replaceAll('|', '%7C');
}
