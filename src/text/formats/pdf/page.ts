import { type Insert, readAnnotations } from './annotations.js';
import { type Box, boxAround, boxBetween, groupBy, heightOf, type Row, type Span, turn } from './geometry.js';
import { type Glyph, readGlyphs } from './glyphs.js';
import { readGraphics } from './graphics.js';
import { seeImage } from './notes.js';
import { type Pdf, pdfium, readFloats } from './pdfium.js';
import { findPictures, isStampedScan } from './pictures.js';
import { toColumns } from './rows.js';
import { toSpans } from './spans.js';
import { UNKNOWN } from './symbols.js';
import { findTickBoxes } from './tick-boxes.js';
import { levelColumns } from './vertical.js';

const INSERT_SIZE = 10;
/** More lines than this are a map or a plan, not the borders of tables. */
const MAX_RULES = 10_000;

interface Column {
  readonly rows: readonly Row[];
  /** The lines that are drawn on the page. */
  readonly rules: readonly Box[];
  /** Text at another angle than the rest, such as a watermark, or an OCR layer, whose sizes are guesses. */
  readonly hasNoHeadings: boolean;
}

export interface PageLayout {
  /** In reading order. */
  readonly columns: readonly Column[];
  /** What to say after the page's text. */
  readonly notes: readonly string[];
  readonly isScanned: boolean;
}

export function readPage(pdf: Pdf, page: number, number: number): PageLayout {
  const pageBox = boxBetween(readFloats((address) => pdfium.FPDF_GetPageBoundingBox(page, address)));
  const drawn = readGlyphs(page, pageBox);
  const known = drawn.filter(({ text }) => text !== UNKNOWN);
  const isUnreadable = known.length < drawn.length / 2;
  const glyphs = isUnreadable ? known : drawn;
  const graphics = readGraphics(page);
  const isPlan = graphics.rules.length > MAX_RULES;
  if (isPlan) graphics.shapes.push(boxAround(graphics.rules));
  const inserts = readAnnotations(pdf, page, number, glyphs);

  const isOnlyDrawn = glyphs.length === 0 && Object.values(graphics).some((boxes: Box[]) => boxes.length > 0);
  const isScanned = isUnreadable || isOnlyDrawn || isStampedScan(glyphs, graphics, pageBox);
  for (const box of isScanned ? [] : findPictures(glyphs, graphics, pageBox)) {
    inserts.push({ box, text: `[Picture or chart: ${seeImage(number)}]`, isNote: true });
  }
  const taken = inserts.map(({ box }) => box);
  inserts.push(...findTickBoxes(glyphs, graphics, taken));
  const hasUnknown = known.length < glyphs.length;
  const notes = hasUnknown
    ? [`[${UNKNOWN} is a character that the PDF doesn't identify: ${seeImage(number)}]`]
    : [];
  const rules = isPlan ? [] : graphics.rules;
  return { columns: layOut(levelColumns(glyphs), rules, inserts), notes, isScanned };
}

/** Text at each angle is laid out by itself, the commonest first. */
function layOut(glyphs: readonly Glyph[], rules: readonly Box[], inserts: readonly Insert[]): Column[] {
  const byAngle = [...groupBy(glyphs, ({ angle }) => angle)].sort((a, b) => b[1].length - a[1].length);
  if (byAngle.length === 0) byAngle.push([0, []]);
  return byAngle.flatMap(([angle, group], index) => {
    const turned = rules.map((rule) => turn(rule, angle));
    const extras = index === 0 ? inserts.map((insert) => toSpan(insert, angle)) : [];
    const hasNoHeadings = index > 0 || group.every(({ style }) => style.isInvisible);
    return toColumns(toSpans(group, turned), extras, turned).map((rows) => ({
      rows,
      rules: turned,
      hasNoHeadings,
    }));
  });
}

function toSpan({ box, text, isNote }: Insert, angle: number): Span {
  const turned = turn(box, angle);
  // A field's baseline is just below the middle of its first line.
  const bottom = isNote ? turned.bottom : turned.top + Math.min(heightOf(turned), 24) / 2 + 3.5;
  return { ...turned, top: bottom - 0.7 * INSERT_SIZE, bottom, text, size: INSERT_SIZE, isNote };
}
