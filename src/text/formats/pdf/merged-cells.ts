import { type Borders, cellAround, mirror, SLACK } from './borders.js';
import { type Box, boxAround, groupBy, type Row, type Span, sharedWidth, widthOf } from './geometry.js';
import { joinLines } from './hyphens.js';
import { toRows } from './rows.js';
import { findColumns } from './table-columns.js';

const MAX_REPEATED_LENGTH = 300;

/** A ruled cell and its text, from the top. */
interface Cell extends Box {
  readonly spans: readonly [Span, ...Span[]];
}

/** The cells between the same two lines. */
interface Stack extends Box {
  readonly cells: readonly Cell[];
}

/** Gives a merged cell's text again in each column and row that it covers, so that each can be read alone. */
export function repeatMergedCells(rows: readonly Row[], borders: Borders): readonly Row[] {
  const cells = findCells(rows, borders);
  const columnsOf = findMerged(cells, (cell) => cell);
  const rowsOf = findMerged(cells, mirror);
  const table = boxAround(cells);
  const copies = new Map<Span, Span[]>();
  for (const cell of cells.filter(isOneText)) {
    let across = columnsOf.get(cell) ?? [];
    const down = rowsOf.get(cell) ?? [];
    // A title across the whole table says nothing about any one column.
    const isTitle = cell.left <= table.left + SLACK && cell.right >= table.right - SLACK;
    if (isTitle) across = across.slice(0, 1);
    else if (across.length === 0 && cell.top === table.top) across = subheadings(cell, cells);
    if ((across.length === 0 && down.length === 0) || labelsEach(cell, down)) continue;
    for (const span of cell.spans) copies.set(span, []);
    copies.set(cell.spans[0], copyTo(cell, across, down));
  }
  if (copies.size === 0) return rows;
  return toRows(rows.flatMap(({ spans }) => spans).flatMap((span) => copies.get(span) ?? span));
}

function findCells(rows: readonly Row[], borders: Borders): Cell[] {
  const placed = rows
    .flatMap(({ spans }) => spans)
    .flatMap((span) => {
      const box = cellAround(span, borders);
      return box ? { box, span } : [];
    });
  const groups = groupBy(placed, ({ box }) => `${box.left} ${box.right} ${box.top} ${box.bottom}`);
  return [...groups.values()].flatMap(([first, ...others]) =>
    first ? { ...first.box, spans: [first.span, ...others.map(({ span }) => span)] } : [],
  );
}

/**
 * For each cell that covers several columns, a text from each of them. With `mirror` as the view, the same for rows.
 */
function findMerged(cells: readonly Cell[], view: (box: Box) => Box): Map<Cell, Span[]> {
  const alike = groupBy(cells, (cell) => `${view(cell).left} ${view(cell).right}`);
  const stacks = [...alike.values()].map((group) => ({ ...view(group[0] as Cell), cells: group }));
  const columns = narrowest(stacks);
  const merged = new Map<Cell, Span[]>();
  for (const stack of stacks) {
    const texts = covered(stack, columns).map((column) => (column.cells[0] as Cell).spans[0]);
    if (texts.length > 1) for (const cell of stack.cells) merged.set(cell, texts);
  }
  return merged;
}

/** The stacks that are not merged from others, from the left. */
function narrowest(stacks: readonly Stack[]): Stack[] {
  const chosen: Stack[] = [];
  for (const stack of stacks.toSorted(compareWidths)) {
    if (chosen.every((other) => sharedWidth(stack, other) < SLACK)) chosen.push(stack);
  }
  return chosen.sort((a, b) => a.left - b.left);
}

/** Cells with an open side are all infinitely wide, so their closed sides decide. */
function compareWidths(a: Box, b: Box): number {
  if (a.left === b.left && a.right === b.right) return 0;
  if (a.left === b.left) return a.right - b.right;
  if (a.right === b.right) return b.left - a.left;
  return widthOf(a) - widthOf(b) || 0;
}

/** The columns that fill a box. The boxes of a form overlap by chance, and don't start and end together. */
function covered(box: Box, columns: readonly Stack[]): Stack[] {
  const inside = columns.filter((column) => sharedWidth(box, column) > SLACK);
  const { left, right } = boxAround(inside);
  const isNear = (a: number, b: number): boolean => a === b || Math.abs(a - b) < SLACK;
  return isNear(box.left, left) && isNear(box.right, right) ? inside : [];
}

/** Some tables rule only their groups of columns. The cell under a group's heading then has several headings. */
function subheadings(cell: Cell, cells: readonly Cell[]): Span[] {
  const below = cells.find(
    ({ left, right, top }) =>
      left === cell.left && right === cell.right && Math.abs(top - cell.bottom) < SLACK,
  );
  if (!below?.spans.every(({ text }) => /[\p{L}%]/u.test(text))) return [];
  const columns = findColumns(toRows(below.spans));
  return columns.length > 1 ? columns.map(({ spans }) => spans[0] as Span) : [];
}

/** Text side by side, or far apart, is several cells with no lines between them. */
function isOneText({ spans }: Cell): boolean {
  return spans.slice(1).every((span, index) => {
    const drop = (span.bottom - (spans[index] as Span).bottom) / span.size;
    return drop > 0.7 && drop < 1.7;
  });
}

/** Forms often rule their amounts but not the labels beside them. Each such label belongs to one row. */
function labelsEach({ spans }: Cell, rows: readonly Span[]): boolean {
  const starts = spans.filter(({ text }) => !/^\p{Ll}/u.test(text));
  const isLevel = (a: Span, b: Span): boolean => Math.abs(a.bottom - b.bottom) < 0.3 * a.size;
  return rows.filter((row) => starts.some((start) => isLevel(start, row))).length > 1;
}

/** Each copy is put in line with the text of its column and of its row. With none given, it stays where it is. */
function copyTo(cell: Cell, columns: readonly Span[], rows: readonly Span[]): Span[] {
  const [first] = cell.spans;
  const whole = joinLines(cell.spans.map(({ text }) => text));
  const again = whole.length <= MAX_REPEATED_LENGTH ? whole : '[merged cell]';
  const copies: Span[] = [];
  for (const { top, bottom } of rows.length > 0 ? rows : [first]) {
    for (const { left, right } of columns.length > 0 ? columns : [first]) {
      const text = copies.length === 0 ? whole : again;
      copies.push({ text, size: first.size, left, right, top, bottom });
    }
  }
  return copies;
}
