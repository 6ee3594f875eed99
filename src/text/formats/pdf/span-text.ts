import { boxAround, type Span, splitRuns } from './geometry.js';
import { type Glyph, gapBetween } from './glyphs.js';
import { inReadingOrder } from './right-to-left.js';
import { UNSPACED } from './vertical.js';

// In units of the font's size.
const WORD_GAP = 0.2;
const SMALLER = 0.9;

/** Spells out neighbouring glyphs, with their spaces, superscripts, strike-outs and links. */
export function toSpan(glyphs: readonly Glyph[], isRightToLeft: boolean, order: number): Span {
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
  const gap = gapBetween(previous, glyph);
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
