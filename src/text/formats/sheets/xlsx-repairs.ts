// Mends the XML that SheetJS would misread. A sheet can be 60 MB, so these are searches, and no tree is built.

import { utils } from '@e965/xlsx';
import { asBuffer } from '../../../support/bytes.js';
import type { Parts } from '../archive.js';
import { damaged } from '../format.js';
import { KIND } from './sheet.js';
import { CELL_BORDER, SizeBudget } from './size.js';
import { MAY_HAVE_TELLING_FONT, markCellFonts, repairRuns } from './xlsx-fonts.js';

const STYLES = 'xl/styles.xml';
const CONTENT_TYPES = '[Content_Types].xml';
const STYLES_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml';
const MAX_LINKED_CELLS = 1000;
const FORMULA_WITHOUT_VALUE =
  /<((?:\w+:)?c)\b([^<>]*)>(\s*<(?:\w+:)?f\b[^<>]*(?:\/>|>[^<]*<\/(?:\w+:)?f>))\s*(<(?:\w+:)?v\s*(?:\/>|><\/(?:\w+:)?v>)\s*)?(?=<\/\1>)/g;
const CELL = /<(?:\w+:)?c(?=[ >/])([^<>]*)>(?:<(?:\w+:)?(?:v|is><(?:\w+:)?t)\b[^<>]*>([^<]*))?/g;

/** Also refuses a workbook that is too large, before SheetJS has spent anything on it. */
export function repairParts(parts: Parts): void {
  // Latin-1 keeps every byte as it is, at half the memory.
  const textOf = (part: Uint8Array): string => asBuffer(part).toString('latin1');
  const stringsPath = Object.keys(parts).find((path) => /sharedStrings\.xml$/i.test(path)) ?? '';
  const stringLengths = lengthsOfStrings(textOf(parts[stringsPath] ?? new Uint8Array()));
  const styles = Buffer.from(parts[STYLES] ?? []).toString();
  if (MAY_HAVE_TELLING_FONT.test(styles)) parts[STYLES] = Buffer.from(markCellFonts(styles));
  addMissingFills(parts);
  const budget = new SizeBudget();
  for (const [path, part] of Object.entries(parts)) {
    const isSheet = path.endsWith('.xml') && /<(\w+:)?worksheet\b/.test(textOf(part.subarray(0, 500)));
    if (!isSheet && path !== stringsPath) continue;
    const xml = textOf(part);
    // SheetJS takes a sheet that was cut short for an empty one.
    if (isSheet && !/<\/(\w+:)?worksheet>|<(\w+:)?worksheet[^<>]*\/>/.test(xml.slice(-500)))
      throw damaged(KIND);
    if (isSheet) countCells(xml, stringLengths, budget);
    const repaired = repairRuns(isSheet ? repairSheet(xml, budget) : xml);
    if (repaired !== xml) parts[path] = Buffer.from(repaired, 'latin1');
  }
}

/** Simple exporters write no fills. SheetJS then throws and catches an error for each cell, which takes ten times as long. */
function addMissingFills(parts: Parts): void {
  const types = Buffer.from(parts[CONTENT_TYPES] ?? []).toString();
  if (!types.includes(STYLES_TYPE) && !parts['xl/workbook.bin']) {
    const entry = `<Override PartName="/${STYLES}" ContentType="${STYLES_TYPE}"/>`;
    parts[CONTENT_TYPES] = Buffer.from(types.replace(/<\/(\w+:)?Types>/, `${entry}$&`));
    parts[STYLES] ??= Buffer.from('<styleSheet></styleSheet>');
  }
  const styles = Buffer.from(parts[STYLES] ?? []).toString();
  if (styles === '' || /<(\w+:)?fill[ >]/.test(styles)) return;
  const withoutFills = styles.replace(/<(\w+:)?fills\b[^<>]*(\/>|>\s*<\/(\w+:)?fills>)/, '');
  parts[STYLES] = Buffer.from(
    withoutFills.replace(/<\/(\w+:)?styleSheet>/, '<fills><fill></fill></fills>$&'),
  );
}

function lengthsOfStrings(xml: string): number[] {
  // Continuation bytes of UTF-8 are not characters.
  return xml.split(/<\/(?:\w+:)?si>/).map((item) => item.replace(/<[^<>]*>|[\x80-\xbf]/g, '').length);
}

function countCells(xml: string, stringLengths: readonly number[], budget: SizeBudget): void {
  for (const [, attributes = '', value] of xml.matchAll(CELL)) {
    budget.addCells(1);
    if (!value) continue;
    if (attributes.includes('t="s"')) budget.addCharacters((stringLengths[Number(value)] ?? 0) + CELL_BORDER);
    else if (attributes.includes('t="inlineStr"'))
      budget.addCharacters(Buffer.from(value, 'latin1').toString().length + CELL_BORDER);
    // A number can show fewer digits than it has.
    else budget.addCharacters(Math.min(value.length, 8) + CELL_BORDER);
  }
}

function repairSheet(xml: string, budget: SizeBudget): string {
  const hasFormulas = /<(\w+:)?f[ >]/.test(xml);
  const typed = hasFormulas ? xml.replace(FORMULA_WITHOUT_VALUE, markUnsaved) : xml;
  // SheetJS makes an object for every column and every cell that these name.
  return typed
    .replace(/(<(?:\w+:)?col\b[^<>]*\bmax=")\d{6,}/g, (_, start) => `${start}16384`)
    .replace(/(<(?:\w+:)?hyperlink\b[^<>]*\bref=")([^"<>]*)/g, (whole, start, range) => {
      const { s, e } = utils.decode_range(range);
      const cells = (e.r - s.r + 1) * (e.c - s.c + 1);
      if (!(cells > 0 && cells <= MAX_LINKED_CELLS)) return `${start}${range.split(':')[0]}`;
      budget.addCells(cells - 1);
      return whole;
    });
}

/** SheetJS gives 0 for a formula with no type and no value, but nothing for one that is typed as a number. */
function markUnsaved(
  whole: string,
  tag: string,
  attributes: string,
  formula: string,
  value?: string,
): string {
  const isSavedEmptyText = value !== undefined && attributes.includes('t="str"');
  if (isSavedEmptyText) return whole;
  return `<${tag}${attributes.replace(/ t="\w*"/, '')} t="n">${formula}`;
}
