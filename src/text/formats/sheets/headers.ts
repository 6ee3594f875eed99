// Finds the tables on a sheet, and the header of each.
import type { Range } from '@e965/xlsx';
import type { Cell, Row, Sheet } from './sheet.js';

/** How far down a header is looked for. */
const MAX_TITLE_ROWS = 20;

export interface Table {
  /** The rows above the header. */
  readonly titles: readonly Row[];
  /** None if the data starts at once, and two if there are groups of columns. */
  readonly header: readonly Row[];
  readonly body: readonly Row[];
}

export function findTables(sheet: Sheet): Table[] {
  const { rows } = sheet;
  const tables: Table[] = [];
  let start = 0;
  let hasData = false;
  for (const [at, row] of rows.entries()) {
    if (hasData && !follows(row, rows[at - 1]) && startsTable(rows.slice(at, at + 4))) {
      tables.push(splitAtHeader(rows.slice(start, at), sheet));
      start = at;
      hasData = false;
    }
    hasData ||= at > start && follows(row, rows[at - 1]) && filled(row).length > 1 && !isLabels(row);
  }
  if (start < rows.length) tables.push(splitAtHeader(rows.slice(start), sheet));
  return tables;
}

export function filled(row: Row): Cell[] {
  return Object.values(row.cells) as Cell[];
}

function firstColumn(row: Row): number {
  return Number(Object.keys(row.cells)[0]);
}

function follows(row: Row | undefined, above: Row | undefined): boolean {
  return row !== undefined && above !== undefined && row.index === above.index + 1;
}

/** Years and dates name columns as often as words do. */
function isLabel({ text, isNumber }: Cell): boolean {
  return !isNumber || /^(19|20)\d\d(-\d\d){0,2}$/.test(text);
}

function isLabels(row: Row): boolean {
  return filled(row).every(isLabel);
}

/** Perhaps a title, then a row of words with numbers under most of them. */
function startsTable(rows: readonly Row[]): boolean {
  const at = rows.findIndex((row) => filled(row).length > 1);
  const [header, next] = [rows[at], rows[at + 1]];
  if (!header || !next || !follows(next, header)) return false;
  const isWords = filled(header).every(
    ({ text, isNumber }) => !isNumber && /^\p{L}.{2}|^\p{L}\d/u.test(text),
  );
  const numbered = Object.keys(next.cells).filter((column) => next.cells[Number(column)]?.isNumber);
  return isWords && numbered.length > 0 && numbered.every((column) => header.cells[Number(column)]);
}

function splitAtHeader(rows: readonly Row[], sheet: Sheet): Table {
  const top = rows.slice(0, MAX_TITLE_ROWS);
  const filterAt = top.findIndex((row) => row.index === sheet.filterRow);
  const at = filterAt >= 0 ? filterAt : likelyHeader(top);
  const [above, row, below] = [rows[at - 1], rows[at] as Row, rows[at + 1]];
  const split = (from: number, to: number): Table => ({
    titles: rows.slice(0, from),
    header: rows.slice(from, to),
    body: rows.slice(to),
  });
  const groupsIn = ({ index }: Row): Range[] =>
    (sheet.merges.get(index) ?? []).filter(({ s, e }) => e.c > s.c);

  if (above && follows(row, above) && groupsIn(above).some(({ s }) => s.c > firstColumn(row))) {
    if (isLabels(row)) return split(at - 1, at + 1);
  }
  if (filterAt >= 0) return split(at, at + 1);
  if (below && follows(below, row) && isLabels(below)) {
    if (groupsIn(row).some(({ s }) => below.cells[s.c] && below.cells[s.c + 1])) return split(at, at + 2);
  }
  // An empty corner marks a header even when its labels are numbers.
  const hasCorner = below !== undefined && firstColumn(row) > firstColumn(below);
  if (isLabels(row) || hasCorner) return split(at, at + 1);
  // The row is data. Its header, if any, names only some of the columns.
  const isNamedAbove = above && follows(row, above) && filled(above).length > 1 && isLabels(above);
  if (isNamedAbove) return split(at - 1, at);
  const words = filled(row).filter((cell) => !cell.isNumber).length;
  const wordsBelow = below ? filled(below).filter((cell) => !cell.isNumber).length : words;
  return words > wordsBelow ? split(at, at + 1) : split(at, at);
}

/** The first row that is about as wide as the data. */
function likelyHeader(rows: readonly Row[]): number {
  const widths = rows.map((row) => filled(row).length);
  const widest = Math.max(...widths);
  return rows.findIndex((row, at) => {
    const width = widths[at] ?? 0;
    const next = rows[at + 1];
    if (width === widest) return true;
    if (!next || !follows(next, row)) return false;
    const hasCorner = width === widest - 1 && firstColumn(row) > firstColumn(next);
    const isOutdone = !isLabels(row) && isLabels(next);
    return hasCorner || (width > widest / 2 && !isOutdone);
  });
}
