// Writes a sheet as Markdown.
import { utils } from '@e965/xlsx';
import { filled, findTables, type Table } from './headers.js';
import type { Row, Sheet } from './sheet.js';
import { CELL_BORDER, type SizeBudget } from './size.js';

export function sheetBody(sheet: Sheet, budget: SizeBudget): string {
  clearCoveredCells(sheet, budget);
  const rows = sheet.rows.filter((row) => row.cells.some(Boolean));
  const tables = findTables({ ...sheet, rows }).flatMap((table) => tableParagraphs(table, sheet, budget));
  const paragraphs = [...tables, ...sheet.notes];
  if (paragraphs.length === 0) paragraphs.push('[This sheet is empty.]');
  if (sheet.isHidden) paragraphs.unshift('[This sheet is hidden.]');
  return paragraphs.join('\n\n');
}

function tableParagraphs({ titles, header, body }: Table, sheet: Sheet, budget: SizeBudget): string[] {
  const rows = [...header, ...body];
  const columns = usedColumns(rows);
  budget.addCharacters(rows.length * columns.length * CELL_BORDER);
  fillMergedCells(rows, header.length, columns, sheet, budget);

  const line = (texts: string[], isHidden: boolean): string => {
    const joined = texts.map(escapeCell).join(' | ');
    budget.addCharacters(joined.length - (texts.length - 1) * CELL_BORDER);
    return `| ${isHidden ? '[hidden row] ' : ''}${joined} |`;
  };
  const names = columns.map((column) => columnName(header, column, sheet));
  const isHeaderHidden = header.some((row) => sheet.isRowHidden(row.index));
  const lines = [line(names, isHeaderHidden), `|${' --- |'.repeat(columns.length)}`];
  for (const { index, cells } of body) {
    const texts = columns.map((column) => cells[column]?.text ?? '');
    lines.push(line(texts, sheet.isRowHidden(index)));
  }
  return [...titles.map((row) => titleLine(row, sheet)), lines.join('\n')];
}

function usedColumns(rows: readonly Row[]): number[] {
  const used = new Set<string>();
  for (const { cells } of rows) for (const column of Object.keys(cells)) used.add(column);
  return [...used].map(Number).sort((a, b) => a - b);
}

function columnName(header: readonly Row[], column: number, sheet: Sheet): string {
  const labels = new Set(header.flatMap((row) => row.cells[column]?.text ?? []));
  const name = header.length > 0 ? [...labels].join(' / ') : utils.encode_col(column);
  return sheet.isColumnHidden(column) ? `${name} [hidden column]`.trim() : name;
}

function titleLine(row: Row, sheet: Sheet): string {
  const texts = filled(row).map(({ text }) => escapeCell(text));
  const line = `${sheet.isRowHidden(row.index) ? '[hidden row] ' : ''}${texts.join(' · ')}`;
  // It must not pass for a heading, a code fence or a comment.
  return line.replace(/^(?=#+\s|```|~~~|<)/, '\\');
}

function escapeCell(text: string): string {
  if (!/[|\r\n]/.test(text)) return text;
  return text.replaceAll('|', '\\|').replace(/[\r\n]+/g, '<br>');
}

/** The rows from `first` to `last`, found by bisection, since a sheet can have a merge in every row. */
function rowsBetween(rows: readonly Row[], first: number, last: number): Row[] {
  const countBefore = (index: number): number => {
    let [low, high] = [0, rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((rows[middle] as Row).index < index) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return rows.slice(countBefore(first), countBefore(last + 1));
}

/** A merge can cover old values, which no reader sees. */
function clearCoveredCells({ rows, merges }: Sheet, budget: SizeBudget): void {
  for (const { s: start, e: end } of [...merges.values()].flat()) {
    for (const { index, cells } of rowsBetween(rows, start.r, end.r)) {
      budget.addCharacters(1);
      const first = index === start.r ? start.c + 1 : start.c;
      const last = Math.min(end.c, cells.length - 1);
      // The cell must become a hole, since filled cells are found by their keys.
      for (let column = first; column <= last; column++) Reflect.deleteProperty(cells, column);
    }
  }
}

/** Labels are repeated, so that each row stands alone. Numbers are not, or they would be counted twice. */
function fillMergedCells(
  rows: readonly Row[],
  headerRows: number,
  columns: readonly number[],
  { merges }: Sheet,
  budget: SizeBudget,
): void {
  const headerEnd = rows[headerRows - 1]?.index ?? -1;
  for (const { s: start, e: end } of rows.flatMap(({ index }) => merges.get(index) ?? [])) {
    const covered = rowsBetween(rows, start.r, end.r);
    const origin = covered[0]?.index === start.r ? covered[0].cells[start.c] : undefined;
    if (!origin) continue;
    const spanned = columns.filter((column) => column >= start.c && column <= end.c);
    budget.addCells(covered.length * spanned.length);
    for (const { index, cells } of covered) {
      for (const column of spanned) {
        const isRepeated = index <= headerEnd || (column === start.c && !origin.isNumber);
        const text = column === start.c ? '[merged with above]' : '[merged with left]';
        cells[column] ??= isRepeated ? origin : { text, isNumber: false };
      }
    }
  }
}
