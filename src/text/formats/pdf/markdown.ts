import { toBorders } from './borders.js';
import { type Box, boxAround, type Row, splitRuns, widthOf } from './geometry.js';
import { joinLines } from './hyphens.js';
import { repeatMergedCells } from './merged-cells.js';
import { isMostlyRightToLeft } from './right-to-left.js';
import { MARKER } from './rows.js';
import { tableRowsAt } from './table-rows.js';
import { toTable } from './tables.js';

const MAX_HEADING_LENGTH = 150;
const MAX_LINE_GAP = 1.65;
const MIN_WRAPPED_WIDTH = 10;

/** One column of a page as headings, paragraphs and tables. `bodySize` is the document's usual font size. */
export function toMarkdown(rows: readonly Row[], rules: readonly Box[], bodySize: number): string[] {
  const blocks: string[][] = [];
  const borders = toBorders(rules);
  let textStart = 0;
  let index = 0;
  while (index < rows.length) {
    const tableRows = tableRowsAt(rows, index, rules, borders);
    const table = toTable(repeatMergedCells(tableRows, borders), rules);
    if (table) {
      blocks.push(toParagraphs(rows.slice(textStart, index), bodySize), [table]);
      textStart = index + tableRows.length;
    }
    index += Math.max(1, tableRows.length);
  }
  blocks.push(toParagraphs(rows.slice(textStart), bodySize));
  return blocks.flat();
}

function toParagraphs(rows: readonly Row[], bodySize: number): string[] {
  return splitRuns(rows, isSameParagraph).map((paragraph) => {
    const lines = unwrap(paragraph);
    const level = headingLevel(paragraph, lines.join(' '), bodySize);
    if (level > 0) return `${'#'.repeat(level)} ${lines.join(' ')}`;
    const escaped = lines.map((line) => line.replace(/^(?=#{1,6} |```|~~~|<!--)/, '\\'));
    return escaped.map((line) => line.replace(/^[•◦▪‣] /, '- ')).join('\n');
  });
}

function isSameParagraph(row: Row, previous: Row): boolean {
  if (row.spans[0]?.isNote || previous.spans[0]?.isNote) return false;
  if (Math.abs(row.size - previous.size) > 0.08 * row.size) return false;
  const goesOn = /^\p{Ll}/u.test(textOf(row)) && !/[.:!?]$/.test(textOf(previous));
  if (!goesOn && isBold(row) !== isBold(previous)) return false;
  return row.bottom - previous.bottom < (goesOn ? 2.5 : MAX_LINE_GAP) * row.size;
}

/** Joins the lines that ran out of room, and keeps the breaks that the writer made. */
function unwrap(rows: readonly Row[]): string[] {
  const area = boxAround(rows);
  const lines = splitRuns(rows, (row, previous) => {
    const text = textOf(row);
    const before = textOf(previous);
    if (/\S[-–]$/.test(before.slice(-2))) return true;
    if (MARKER.test(text) || widthOf(previous) < MIN_WRAPPED_WIDTH * row.size) return false;
    if (/\d$/.test(before) && /^\d/.test(text)) return false;
    const room = isMostlyRightToLeft(before) ? previous.left - area.left : area.right - previous.right;
    const firstWord = (text.indexOf(' ') + 1 || text.length) + 2;
    const isFull = room < (firstWord / text.length) * widthOf(row);
    // The longest line of an address is as full as any, so a short line needs more to show for it.
    const isProse = /^\p{Ll}/u.test(text) || rows.length > 5 || widthOf(previous) > 25 * row.size;
    return isFull && isProse;
  });
  return lines.map((line) => joinLines(line.map(textOf)));
}

function headingLevel(rows: readonly Row[], text: string, bodySize: number): number {
  const first = rows[0] as Row;
  const isShort = rows.length <= 3 && text.length <= MAX_HEADING_LENGTH;
  if (!isShort || first.spans[0]?.order === undefined || !/\p{L}{2}/u.test(text)) return 0;
  if (/^[•◦▪‣●–-] /.test(text)) return 0;
  const scale = first.size / bodySize;
  if (scale >= 1.5) return 1;
  if (/[.,;]$/.test(text)) return 0;
  if (scale >= 1.25) return 2;
  if (scale >= 1.15 || (scale >= 1.05 && isBold(first))) return 3;
  return scale > 0.95 && rows.length === 1 && isBold(first) ? 4 : 0;
}

function isBold({ spans }: Row): boolean {
  return spans.every((span) => span.isBold);
}

function textOf({ spans }: Row): string {
  const texts = spans.map(({ text }) => text);
  if (texts.length > 1 && isMostlyRightToLeft(texts.join(''))) texts.reverse();
  return texts.join(' ');
}
