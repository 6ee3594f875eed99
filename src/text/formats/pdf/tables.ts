import { type Box, boxAround, heightOf, type Row, type Span, sharedHeight, sharedWidth } from './geometry.js';
import { joinLines } from './hyphens.js';
import { isMostlyRightToLeft } from './right-to-left.js';
import { type Column, findColumns, linesUp, mergeHalves } from './table-columns.js';

const MAX_COLUMNS = 100;
const NUMERIC = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** The rows as a Markdown table, or undefined if their gaps don't line up, as in justified text. */
export function toTable(rows: readonly Row[], rules: readonly Box[]): string | undefined {
  if (rows.length < 2 || rows.some(({ spans }) => spans.length > MAX_COLUMNS)) return undefined;
  const area = boxAround(rows);
  const inside = rules.filter((rule) => sharedWidth(rule, area) >= 0 && sharedHeight(rule, area) >= 0);
  const borders = inside.filter((rule) => heightOf(rule) > 4);
  const columns = mergeHalves(findColumns(rows), rows, borders);
  if (columns.length < 2 || (borders.length === 0 && !linesUp(columns, rows))) return undefined;

  const cells = toCells(rows, columns, inside);
  const texts = cells.map((row) => row.map((cell) => joinLines(cell.map(({ text }) => text))));
  if (isMostlyRightToLeft(texts.flat().join(''))) for (const row of texts) row.reverse();
  const lines = texts.map((row) => `| ${row.map((text) => text.replaceAll('|', '\\|')).join(' | ')} |`);
  return lines.toSpliced(1, 0, `|${'---|'.repeat(columns.length)}`).join('\n');
}

/** Sorts spans into cells, and joins the lines of cells that wrap. */
function toCells(rows: readonly Row[], columns: readonly Column[], rules: readonly Box[]): Span[][][] {
  const columnOf = new Map(
    columns.flatMap(({ spans }, index) => spans.map((span) => [span, index] as const)),
  );
  const table: Span[][][] = [];
  let cells: Span[][] = [];
  for (const [index, row] of rows.entries()) {
    const previous = rows[index - 1];
    const above = row.spans.map((span) => cells[columnOf.get(span) ?? 0]?.at(-1));
    if (
      !previous ||
      !continuesRow(row, previous, above, columns.length) ||
      isRuledOff(previous, row, rules)
    ) {
      cells = columns.map(() => []);
      table.push(cells);
    }
    for (const span of row.spans) cells[columnOf.get(span) ?? 0]?.push(span);
  }
  return table;
}

/** `above` holds, for each span of the row, the last line of the cell that it would join. */
function continuesRow(row: Row, previous: Row, above: (Span | undefined)[], columnCount: number): boolean {
  if (above.every((span) => !span)) return row.bottom - previous.bottom < 0.9 * row.size;
  const isFull = row.spans.length === columnCount && previous.spans.length === columnCount;
  const isDrawnByColumn = isFull && row.spans.every(({ text }) => !/^\p{Ll}/u.test(text));
  return !isDrawnByColumn && row.spans.every((span, index) => !above[index] || follows(span, above[index]));
}

/** The lines of one cell are drawn one after the other. Two numbers are never taken for one cell. */
export function follows(span: Span, above: Span): boolean {
  const isNext = above.order !== undefined && span.order === above.order + 1;
  const isClose = span.bottom - above.bottom < 1.6 * span.size && sharedWidth(span, above) > 0;
  return isNext && isClose && !(NUMERIC.test(span.text) && NUMERIC.test(above.text));
}

function isRuledOff(previous: Row, row: Row, rules: readonly Box[]): boolean {
  const lines = rules.filter((rule) => rule.top > previous.bottom + 0.2 * row.size && rule.bottom < row.top);
  return lines.some((rule) => sharedWidth(rule, row) > 0);
}
