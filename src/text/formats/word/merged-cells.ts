// anydoc leaves a cell blank when it is merged with the one above, so a shared value reads as no value.
// Repairs undo the merge and put a mark in the cell, which is filled in here once the table is Markdown.
import { escapeXml, type XmlElement, type XmlPart } from '../xml.js';

/** Reserved for private use, like those in marks.ts. */
export const MERGED = '\ufdd6';
const MERGED_NOTE = '[merged with above]';
const MAX_LABEL_LENGTH = 60;

export const CELL_BORDER = /(?<!\\)\|/;
const RULE_UNDER_HEADER = /^[ >]*\|(?: --- \|)+$/;
const STARTS_WITH_NUMBER = /^\P{L}*\p{N}/u;
/** The start of a note or of a link's target, which belong to one place. */
const NOT_TO_REPEAT = /\ufdd0|<a /;

export function fillMergedCells(markdown: string): string {
  if (!markdown.includes(MERGED)) return markdown;
  let above: string[] = [];
  const lines = markdown.split('\n').map((line) => {
    if (RULE_UNDER_HEADER.test(line)) return line;
    const cells = line
      .split(CELL_BORDER)
      .map((cell, column) => (cell.trim() === MERGED ? textUnder(above[column]) : cell));
    above = cells;
    return cells.join('|');
  });
  // A table inside a cell is written on one line, so its cells have nothing above them.
  return lines.join('\n').replaceAll(MERGED, MERGED_NOTE);
}

/** As in sheets, a label is repeated so that each row stands alone. A number is not, or it would be counted twice. */
function textUnder(cell = ''): string {
  const text = cell.trim();
  const isLabel = text.length <= MAX_LABEL_LENGTH && !STARTS_WITH_NUMBER.test(text);
  return ` ${isLabel && !NOT_TO_REPEAT.test(text) ? text : MERGED_NOTE} `;
}

/** Takes from a cell the attribute that says how many rows it spans. */
export function dropRowSpan(part: XmlPart, cell: XmlElement, attribute: string): void {
  if (cell.attribs[attribute] === undefined) return;
  const kept = Object.entries(cell.attribs)
    .filter(([name]) => name !== attribute)
    .map(([name, value]) => ` ${name}="${escapeXml(value)}"`);
  const opening = `<${cell.name}${kept.join('')}>`;
  const closing = `</${cell.name}>`;
  if (cell.children.length > 0) part.replaceTags(cell, opening, closing);
  else part.replace(cell, opening + closing);
}
