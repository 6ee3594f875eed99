import type { CellObject } from '@e965/xlsx';
import { inFont } from './fonts.js';
import { type NumberStyle, numberText } from './numbers.js';
import { markedFont } from './xlsx-fonts.js';

/** A cell's value, link and comments. */
export function cellText(cell: CellObject, style: NumberStyle): string {
  let text = valueText(cell, style).trim();
  const font = markedFont(cell);
  if (font) text = inFont(text, font);
  const target = cell.l?.Target ?? formulaLink(cell.f);
  if (target && text !== '') text = withLink(text, target);
  for (const { a: author, t: comment } of cell.c ?? []) {
    // SheetJS makes up an author where the file has none.
    const isNamed = author?.trim() && !/^(sheetj|unknown author$)/i.test(author);
    if (comment?.trim()) text += ` [Comment${isNamed ? ` by ${author}` : ''}: ${comment.trim()}]`;
  }
  return text.trimStart();
}

function valueText(cell: CellObject, style: NumberStyle): string {
  if (cell.t === 'e') return cell.w ?? '#ERROR!';
  if (cell.t === 'z' || cell.v === undefined || cell.v === null) {
    return cell.f ? `[Formula with no saved value: =${cell.f}]` : '';
  }
  if (cell.t === 'b') return cell.v ? 'TRUE' : 'FALSE';
  if (typeof cell.v === 'number') return numberText(cell.v, cell, style);
  const text = String(cell.v);
  // A format such as `"INV-"@` puts words around a text.
  const isFramed = String(cell.z).includes('@') && cell.w?.includes(text);
  return isFramed ? (cell.w as string) : text;
}

function formulaLink(formula: string | undefined): string | undefined {
  return formula && /^HYPERLINK\("([^"]+)"\s*[,;)]/i.exec(formula)?.[1];
}

export function withLink(text: string, target: string): string {
  const showsTarget = [text, `${text}/`, `mailto:${text}`].includes(target);
  if (showsTarget) return text;
  const address = target.replaceAll(' ', '%20').replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${text}](${address})`;
}
