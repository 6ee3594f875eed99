import { type Box, boxAround, centreOf, type Row, type Span, sharedWidth } from './geometry.js';

/** The spans under one another in a table, from the top. */
export interface Column extends Box {
  readonly spans: readonly Span[];
}

/** The fullest rows set the columns, so that a cell across several doesn't merge them. */
export function findColumns(rows: readonly Row[]): Column[] {
  const columns: (Box & { spans: Span[] })[] = [];
  for (const row of rows.toSorted((a, b) => b.spans.length - a.spans.length)) {
    for (const span of row.spans) {
      const [column, another] = columns.filter((each) => sharedWidth(each, span) > 0);
      if (!column) columns.push({ ...boxAround([span]), spans: [span] });
      column?.spans.push(span);
      if (column && !another) Object.assign(column, boxAround([column, span]));
    }
    columns.sort((a, b) => a.left - b.left);
  }
  return columns;
}

/** A heading may be centred or set to the left over numbers that are set to the right, so that the two don't overlap. */
export function mergeHalves(
  found: readonly Column[],
  rows: readonly Row[],
  borders: readonly Box[],
): Column[] {
  const header = new Set(rows[0]?.spans);
  const rowOf = new Map(rows.flatMap((row) => row.spans.map((span) => [span, row] as const)));
  const isHeaded = ({ spans }: Column): boolean => spans.some((span) => header.has(span));
  const areHalves = (a: Column, b: Column): boolean => {
    if (borders.some((border) => border.right >= a.right - 1 && border.left <= b.left + 1)) return false;
    const taken = new Set(a.spans.map((span) => rowOf.get(span)));
    if (b.spans.some((span) => taken.has(rowOf.get(span)))) return false;
    return isHeaded(a) !== isHeaded(b) || (!isHeaded(a) && borders.length > 0);
  };
  // From the right, as the first column often has no heading of its own.
  const columns: Column[] = [];
  for (const left of found.toReversed()) {
    const right = columns[0];
    if (!right || !areHalves(left, right)) columns.unshift(left);
    else columns[0] = { ...boxAround([left, right]), spans: [...left.spans, ...right.spans] };
  }
  return columns;
}

/** Whether the columns are more than chance. */
export function linesUp(columns: readonly Column[], rows: readonly Row[]): boolean {
  if (isJustified(rows)) return false;
  const header = new Set(rows[0]?.spans);
  let aligned = 0;
  let stray = 0;
  for (const { spans } of columns.slice(1)) {
    for (const [index, span] of spans.entries()) {
      // Among many lines some align by chance, so only a few are compared.
      const nearby = spans.slice(Math.max(0, index - 2), index + 3);
      if (nearby.some((other) => other !== span && isAligned(span, other))) aligned++;
      else if (!header.has(span) && /^\p{L}/u.test(span.text)) stray++;
    }
  }
  return aligned >= 2 * stray && (aligned > 0 || rows[0]?.spans.length === rows[1]?.spans.length);
}

/** Words in lower case, in lines that end together though their last words start apart. */
function isJustified(rows: readonly Row[]): boolean {
  const gapped = rows.filter(({ spans }) => spans.length > 1);
  const later = gapped.flatMap(({ spans }) => spans.slice(1));
  const ends = gapped.map(({ spans }) => spans.at(-1) as Span);
  const end = ends[0] as Span;
  const isFlush = ends.every(({ right }) => Math.abs(right - end.right) < end.size / 2);
  const startApart = ends.some(({ left }) => Math.abs(left - end.left) > 0.1 * end.size);
  return (
    isFlush && startApart && later.filter(({ text }) => /^\p{Ll}/u.test(text)).length > 0.7 * later.length
  );
}

function isAligned(a: Span, b: Span): boolean {
  const isNear = (x: number, y: number): boolean => Math.abs(x - y) < 0.12 * a.size;
  // Justified lines end together too.
  const endsTogether = isNear(a.right, b.right) && !/^\p{Ll}/u.test(a.text);
  return isNear(a.left, b.left) || isNear(centreOf(a), centreOf(b)) || endsTogether;
}
