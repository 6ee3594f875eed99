import { formatNumber } from '../../../support/format.js';
import { tooLarge } from '../format.js';
import { type Context, escapeHtml, joinBlocks, note, type Render } from './markup.js';
import { styleOf } from './styles.js';
import { type Element, findAll, textOf } from './tree.js';

interface Cell {
  readonly html: string;
  readonly row: number;
  readonly column: number;
  readonly isHeader: boolean;
}

/** By row and column. A cell that spans is in every place that it covers. */
type Grid = Array<Array<Cell | undefined>>;

const MAX_SLOTS = 4_000_000;
/** HTML's own limit. */
const MAX_COLUMN_SPAN = 1000;
const MAX_REPEATED_LENGTH = 300;

/** A table with no spans and one header row, from groups of rows. */
export function renderGrid(groups: readonly Element[][], context: Context, render: Render): string {
  const grid = placeCells(groups, context, render);
  // Rows and columns in which no text starts are only spacing.
  const rows = grid.filter((cells, row) => cells.some((cell) => cell?.html && cell.row === row));
  const used = new Set(rows.flatMap((cells) => cells.flatMap((cell) => (cell?.html ? cell.column : []))));
  const columns = [...used].sort((a, b) => a - b);
  if (rows.length === 0) return '';
  spend(context, rows.length * columns.length);

  const headerRows = rows.splice(0, countHeaderRows(rows));
  const header = columns.map((column) => {
    const cells = new Set(headerRows.map((row) => row[column]));
    const isShared = (cell: Cell | undefined): boolean => cell?.isHeader === true || headerRows.length > 1;
    const names = [...cells].map((cell) =>
      isShared(cell) || cell?.column === column ? textAt(cell, column) : '',
    );
    return `<th>${names.filter(Boolean).join(' / ')}</th>`;
  });
  const body = rows.map((cells) => {
    const texts = columns.map((column) => {
      const cell = cells[column];
      if (cell?.column !== column) return '';
      return grid[cell.row] === cells ? cell.html : repeated(cell);
    });
    return `<tr><td>${texts.join('</td><td>')}</td></tr>`;
  });
  return `<table><tr>${header.join('')}</tr>${body.join('')}</table>`;
}

export function cellsOf(row: Element): Element[] {
  return findAll(row, /^t[dh]$/, /^table$/);
}

function textAt(cell: Cell | undefined, column: number): string {
  if (!cell) return '';
  return cell.column === column ? cell.html : repeated(cell);
}

/** A merged cell's text is given again, so that each row can be read alone. */
function repeated({ html }: Cell): string {
  return html.length <= MAX_REPEATED_LENGTH ? html : note('merged cell');
}

/** Markdown has one header row, so headers in tiers are joined: "Hours / Opens". */
function countHeaderRows(rows: Grid): number {
  const firstBodyRow = rows.findIndex((cells) => cells.some((cell) => cell?.html && !cell.isHeader));
  let count = 1;
  while (count < firstBodyRow && hasColumnSpan(rows[count - 1] ?? [])) count++;
  return count;
}

function hasColumnSpan(cells: Grid[number]): boolean {
  return cells.some((cell, column) => cell !== undefined && cell.column !== column);
}

function placeCells(groups: readonly Element[][], context: Context, render: Render): Grid {
  const grid: Grid = groups.flat().map(() => []);
  let row = 0;
  for (const group of groups) {
    const groupEnd = row + group.length;
    for (const rowElement of group) {
      const { isStruck, isHidden } = styleOf(rowElement, context.page.classStyles);
      const inCell = { ...context, isOneLine: true, isStruck: isStruck || context.isStruck };
      let mark = isHidden ? note('hidden row') : '';
      let column = 0;
      for (const element of cellsOf(rowElement)) {
        while (grid[row]?.[column]) column++;
        let html = joinBlocks(fullNumber(element) ?? render([element], inCell), '<br>');
        if (html) {
          html = mark + html;
          mark = '';
        }
        const cell = { html, row, column, isHeader: element.name === 'th' };
        const { colspan = '1', rowspan = '1' } = element.attributes;
        const width = Math.min(Math.max(Number.parseInt(colspan, 10) || 1, 1), MAX_COLUMN_SPAN);
        const height = rowspan === '0' ? group.length : Math.max(Number.parseInt(rowspan, 10) || 1, 1);
        for (const covered of grid.slice(row, Math.min(row + height, groupEnd))) {
          spend(context, width);
          for (let offset = 0; offset < width; offset++) covered[column + offset] ??= cell;
        }
        column += width;
      }
      row++;
    }
  }
  return grid;
}

/** Excel writes `####` for a number too wide for its column, and the number beside it. */
function fullNumber(cell: Element): string | undefined {
  const number = cell.attributes['x:num'];
  return number && /^#+$/.test(textOf(cell).trim()) ? escapeHtml(number) : undefined;
}

function spend({ page }: Context, slots: number): void {
  page.tableSlots += slots;
  // Each place is counted when it is filled, and again when it is written.
  if (page.tableSlots > 2 * MAX_SLOTS)
    throw tooLarge(`its tables span more than ${formatNumber(MAX_SLOTS)} cells`);
}
