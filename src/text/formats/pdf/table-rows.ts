import { type Borders, cellAround } from './borders.js';
import { type Box, middleOf, type Row, type Span, sharedWidth } from './geometry.js';
import { follows } from './tables.js';

/** In units of the font's size. */
const MAX_ROW_GAP = 3.6;

/** The rows from `start` that may be one table. It is empty if the row at `start` has no gap in it. */
export function tableRowsAt(
  rows: readonly Row[],
  start: number,
  rules: readonly Box[],
  borders: Borders,
): Row[] {
  let widest = rows[start] as Row;
  if (widest.spans.length < 2) return [];
  let end = start + 1;
  for (let index = start + 1; index < rows.length; index++) {
    const row = rows[index] as Row;
    const previous = rows[index - 1] as Row;
    const span = row.spans[0] as Span;
    const drop = (row.bottom - previous.bottom) / row.size;
    if (span.isNote || row.size > 1.15 * widest.size) break;
    // Lines show that a row is part of the table, however few of its cells are filled.
    const isRuled = isInSameGrid(row, widest, borders);
    if (drop > MAX_ROW_GAP && !isRuled) break;
    if (startsAnother(row, previous, index === start + 1, rules)) break;
    if (row.spans.length > 1 || isRuled) {
      if (row.spans.length >= widest.spans.length) widest = row;
      end = index + 1;
      continue;
    }
    const [first, second] = widest.spans as [Span, Span];
    const crossed = widest.spans.filter((cell) => sharedWidth(cell, span) > 0);
    const isInFirstColumn = span.left < first.right;
    if (crossed.length > 1 || (isInFirstColumn && (span.right > second.left || drop > 2.2))) break;
    const isWrapped = drop < 1.5 && previous.spans.some((above) => follows(span, above));
    if (end === index && (isWrapped || (!isInFirstColumn && drop < 2.2))) end = index + 1;
  }
  return rows.slice(start, end);
}

/** Whether a row is in a ruled cell, and a line between the columns of an earlier row runs down to it. */
function isInSameGrid(row: Row, earlier: Row, borders: Borders): boolean {
  const dividers = borders.upright.filter(({ left }) => left > earlier.left && left < earlier.right);
  const isReached = dividers.some(({ top, bottom }) => top < middleOf(earlier) && bottom > middleOf(row));
  return isReached && cellAround(row.spans[0] as Span, borders) !== undefined;
}

/** A row of another shape starts a table if borders begin or end at it, or if it splits the only row above. */
function startsAnother(row: Row, previous: Row, isSecond: boolean, rules: readonly Box[]): boolean {
  const isSplit = (cell: Span): boolean => row.spans.filter((span) => sharedWidth(cell, span) > 0).length > 1;
  if (row.spans.length === previous.spans.length) return isSecond && previous.spans.some(isSplit);
  const hasBorders = (each: Row): boolean => {
    const y = middleOf(each);
    return rules.some(({ top, bottom }) => top < y && bottom > y && bottom - top > 4);
  };
  return hasBorders(row) !== hasBorders(previous);
}
