import { type Box, boxAround, centreOf, heightOf, middleOf, type Span, splitRuns, widthOf } from './geometry.js';
import type { Glyph } from './glyphs.js';
import { inReadingOrder, inVisualOrder, RIGHT_TO_LEFT } from './right-to-left.js';
import { UNSPACED } from './vertical.js';

// Distances are in units of the font's size.
const WORD_GAP = 0.2;
const CELL_GAP = 0.8;
const TIGHT_CELL_GAP = 0.3;
const SMALLER = 0.9;

/** Joins glyphs at one angle into spans. `rules` are the straight lines drawn on the page. */
export function toSpans(glyphs: readonly Glyph[], rules: readonly Box[]): Span[] {
  const spaces = glyphs.filter(({ after }) => after === 'space').length;
  const writesSpaces = spaces > glyphs.filter(({ after }) => after === 'gap').length / 4;
  const spans: Span[] = [];
  for (const drawn of splitRuns(glyphs, isOnSameLine)) {
    const isRightToLeft = drawn.some(({ text }) => RIGHT_TO_LEFT.test(text));
    const line = isRightToLeft ? inVisualOrder(drawn) : drawn;
    const middle = middleOf(boxAround(line));
    const nearby = rules.filter((rule) => rule.top < middle + 8 && rule.bottom > middle - 8);
    const borders = nearby.filter((rule) => rule.top < middle && rule.bottom > middle && heightOf(rule) > 4);
    for (const rule of nearby) {
 markStruck(line, rule);
 addUnderscore(line, rule);
}

    const cells = splitRuns(line, (glyph, previous) => {
      const gap = (glyph.left - previous.right) / Math.max(glyph.style.size, previous.style.size);
      if (gap > CELL_GAP || gap < -2) return false;
      // In a file that writes out its spaces, a gap without one lies between two cells.
      const isBareGap = writesSpaces && glyph.after !== 'space' && glyph.style !== previous.style;
      if (isBareGap && glyph.style.font === previous.style.font && gap > TIGHT_CELL_GAP) return false;
      return gap < 0.05 || !borders.some(({ left }) => left > centreOf(previous) && left < centreOf(glyph));
    });
    for (const cell of cells) spans.push(toSpan(cell, isRightToLeft, spans.length));
  }
  return spans;
}

function isOnSameLine(glyph: Glyph, previous: Glyph): boolean {
  const size = Math.max(glyph.style.size, previous.style.size);
  const isTouching = Math.abs(glyph.left - previous.right) < 0.7 * size;
  return Math.abs(glyph.bottom - previous.bottom) < (isTouching ? 0.7 : 0.3) * size;
}

/** A line through text that starts and ends with the text strikes it out. */
function markStruck(line: readonly Glyph[], rule: Box): void {
  if (heightOf(rule) > 2) return;
  const crossed = line.filter((glyph) => {
    const height = (glyph.bottom - middleOf(rule)) / glyph.style.size;
    return height > 0.15 && height < 0.5 && centreOf(glyph) > rule.left && centreOf(glyph) < rule.right;
  });
  const { left, right } = boxAround(crossed);
  const slack = 0.6 * (crossed[0]?.style.size ?? 0);
  if (Math.abs(left - rule.left) > slack || Math.abs(right - rule.right) > slack) return;
  for (const glyph of crossed) glyph.isStruck = true;
}

/** TeX draws an underscore as a short line in a gap between two letters. */
function addUnderscore(line: Glyph[], rule: Box): void {
  if (heightOf(rule) > 1 || widthOf(rule) > 10 || widthOf(rule) < 2) return;
  const index = line.findIndex(({ left }) => left > centreOf(rule));
  const before = line[index - 1];
  const next = line[index];
  if (!before || !next || before.right > rule.left + 0.5 || next.left - before.right > next.style.size) return;
  if (Math.abs(middleOf(rule) - next.bottom) > 0.1 * next.style.size) return;
  line[index - 1] = { ...before, text: `${before.text}_`, right: next.left };
  line[index] = { ...next, after: undefined };
}

function toSpan(glyphs: readonly Glyph[], isRightToLeft: boolean, order: number): Span {
  const main = mainGlyph(glyphs);
  const { left, right } = boxAround(glyphs);
  if (!main.style.isInvisible) markShifts(glyphs, main.style.size);
  const runs = splitRuns(
    glyphs,
    (a, b) => a.isStruck === b.isStruck && a.link === b.link && a.shift === b.shift,
  );
  const pieces: string[] = [];
  let previous: Glyph | undefined;
  for (const run of runs) {
    const first = run[0] as Glyph;
    if (previous && isSpaced(first, previous)) pieces.push(' ');
    const letters = run.map((glyph, index) => {
      const before = run[index - 1];
      return before && isSpaced(glyph, before) ? [' ', glyph.text] : glyph.text;
    });
    const plain = letters.flat();
    const isPlain = !first.shift && !first.isStruck && !first.link;
    if (isRightToLeft && isPlain) for (const each of plain) pieces.push(each);
    else pieces.push(decorate(isRightToLeft ? inReadingOrder(plain) : plain.join(''), first, previous));
    previous = run.at(-1);
  }
  const text = isRightToLeft ? inReadingOrder(pieces) : pieces.join('');
  const isBold = glyphs.every(({ style }) => style.isBold);
  const { top, bottom, style } = main;
  return { text, left, right, top, bottom, size: style.size, isBold, order };
}

/** A glyph of the span's ordinary size: the largest, unless that is a lone initial or bullet. */
function mainGlyph(glyphs: readonly Glyph[]): Glyph {
  const bySize = glyphs.toSorted((a, b) => b.style.size - a.style.size);
  return bySize[Math.floor(bySize.length / 6)] as Glyph;
}

/** Each glyph is compared with the last ordinary one, as lines can slope. */
function markShifts(glyphs: readonly Glyph[], size: number): void {
  const isSmaller = (glyph: Glyph): boolean => glyph.style.size < SMALLER * size;
  let baseline = glyphs.find((glyph) => !isSmaller(glyph))?.bottom ?? 0;
  for (const glyph of glyphs) {
    const rise = (baseline - glyph.bottom) / size;
    if (rise > (isSmaller(glyph) ? 0.15 : 0.28)) glyph.shift = 'raised';
    else if (isSmaller(glyph) && rise < -0.05) glyph.shift = 'lowered';
    else if (!isSmaller(glyph) && rise > -0.15) baseline = glyph.bottom;
  }
}

function isSpaced(glyph: Glyph, previous: Glyph): boolean {
  if (glyph.after === 'space') return true;
  if (UNSPACED.test(glyph.text) && UNSPACED.test(previous.text)) return false;
  const gap = (glyph.left - previous.right) / Math.max(glyph.style.size, previous.style.size);
  return glyph.after === 'gap' || (gap > WORD_GAP && glyph.style !== previous.style);
}

function decorate(plain: string, first: Glyph, previous?: Glyph): string {
  let text = plain;
  const isOrdinal = /^(st|nd|rd|th|er|e)$/.test(text);
  if (first.shift === 'raised' && /[\p{L}\p{N}]/u.test(text) && !isOrdinal) {
    text = /^[-−+]?[\p{L}\p{N}.,]+$/u.test(text) ? `^${text}` : `^(${text})`;
  }
  // H2O reads well as it is, but 101 in base 2 must not read as 1012.
  if (first.shift === 'lowered' && /^\d/.test(text) && /\d/.test(previous?.text ?? '')) text = `_${text}`;
  if (first.isStruck) text = `~~${text}~~`;
  return first.link && !first.link.includes(plain) ? `[${text}](${first.link})` : text;
}
