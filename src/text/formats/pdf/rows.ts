import {
  type Box,
  boxAround,
  type Row,
  type Span,
  sharedHeight,
  sharedWidth,
  splitRuns,
  widthOf,
} from './geometry.js';

/** What starts an item of a list, or a box to tick. */
export const MARKER = /^(?:[•◦▪■●○‣·*☐☑☒✓✔]|\[[x ]\]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)])(?= |$)/;

const MIN_PROSE_WIDTH = 9;
const COLUMN_JUMP = 7;
const MAX_SPANS_TO_COMPARE = 400;

/**
 * Splits a page into columns of rows. A file draws one column after another, but may draw the parts of a table
 * or a form in any order. So drawing order decides between columns, and position decides within one.
 */
export function toColumns(spans: readonly Span[], extras: readonly Span[], rules: readonly Box[]): Row[][] {
  const downwardRuns = splitRuns(spans, (span, previous) => span.bottom > previous.bottom - span.size);
  const columns: Span[][] = [];
  for (const run of downwardRuns) {
    const column = columns.at(-1);
    const recent = column?.slice(-MAX_SPANS_TO_COMPARE) ?? [];
    if (!column || (startsColumn(run, recent) && !isNextCell(run[0] as Span, recent.at(-1) as Span, rules)))
      columns.push(run);
    else for (const span of run) column.push(span);
  }
  if (columns.length === 0) columns.push([]);
  const homes = extras.map((extra) => nearestColumn(columns, extra));
  for (const [index, extra] of extras.entries()) homes[index]?.push(extra);
  return columns.map(toRows);
}

function startsColumn(run: readonly Span[], column: readonly Span[]): boolean {
  const head = run.slice(0, MAX_SPANS_TO_COMPARE);
  const first = run[0] as Span;
  const jump = ((column.at(-1) as Span).bottom - first.bottom) / first.size;
  const lines = Math.max(countProseBeside(head, column), countProseBeside(column, head));
  return lines >= (jump > COLUMN_JUMP ? 3 : 4);
}

/** Whether a border runs between two spans, and another on the far side of the earlier one. */
function isNextCell(span: Span, previous: Span, rules: readonly Box[]): boolean {
  const borders = rules.filter((rule) => sharedHeight(rule, span) > span.size / 2);
  const hasBorder = (from: number, to: number): boolean =>
    borders.some(({ left }) => left > from && left < to);
  return hasBorder(-Infinity, previous.left) && hasBorder(previous.right, span.left);
}

/** Counts the lines of paragraphs that have one of `others` at their side. */
function countProseBeside(spans: readonly Span[], others: readonly Span[]): number {
  const isWide = (span: Span): boolean => widthOf(span) >= MIN_PROSE_WIDTH * span.size;
  const isBeside = (a: Span, b: Span): boolean => sharedHeight(a, b) > -a.size / 2 && sharedWidth(a, b) < 0;
  return spans.filter((span, index) => {
    const next = spans[index + 1];
    if (!next || !isWide(span) || sharedWidth(span, next) <= 0) return false;
    // Widely spaced lines with short ones at their side are a form's labels and values.
    const isTight = next.bottom - span.bottom < 1.7 * span.size;
    return others.some((other) => isBeside(span, other) && (isTight || isWide(other)));
  }).length;
}

function nearestColumn(columns: Span[][], extra: Span): Span[] | undefined {
  let nearest = columns[0];
  if (columns.length === 1) return nearest;
  let least = Infinity;
  for (const column of columns) {
    for (const span of column) {
      const distance = Math.max(0, -sharedWidth(span, extra)) + Math.max(0, -sharedHeight(span, extra));
      if (distance < least) [nearest, least] = [column, distance];
    }
  }
  return nearest;
}

export function toRows(spans: readonly Span[]): Row[] {
  const downwards = spans.toSorted((a, b) => a.bottom - b.bottom);
  const text = downwards.filter(({ isNote }) => !isNote);
  const lines = splitRuns(text, (span, _, line) => {
    const first = line[0] as Span;
    const drop = (span.bottom - first.bottom) / Math.min(span.size, first.size);
    return drop < 0.3 || (drop < 0.7 && line.every((other) => sharedWidth(span, other) <= 0));
  });
  const notes = downwards.filter(({ isNote }) => isNote).map((note) => [note]);
  const rows = [...lines, ...notes].map((line) => ({
    ...boxAround(line),
    size: line.reduce((largest, { size }) => Math.max(largest, size), 0),
    spans: joinMarkers(line.toSorted((a, b) => a.left - b.left)),
  }));
  return rows.sort((a, b) => a.bottom - b.bottom);
}

/** The gap after a bullet or a clause's number doesn't make a table. */
function joinMarkers(line: Span[]): Span[] {
  const [marker, item] = line;
  if (!marker || !item || line.length > 2 || item.left - marker.right > 4 * item.size) return line;
  const isClause = /^\d{1,2}(\.\d{1,2}){1,4}\.?$/.test(marker.text) && /^\p{L}/u.test(item.text);
  if (!isClause && MARKER.exec(marker.text)?.[0] !== marker.text) return line;
  return [{ ...item, left: marker.left, text: `${marker.text} ${item.text}` }];
}
