import { child, childrenOf, type XmlElement, type XmlPart } from '../xml.js';
import { dropRowSpan, MERGED } from './merged-cells.js';

/** Marks the cells that are merged with the row above. */
export function repairTable(part: XmlPart, table: XmlElement): void {
  const rows = rowsOf(table);
  // Some programs leave covered cells out. The spans must then stay, since they alone keep the columns in line.
  if (!rows.some((row) => child(row, 'table:covered-table-cell'))) return;
  for (const row of rows) repairRow(part, row);
}

/** Rows may be in groups, as header rows are. */
function rowsOf(element: XmlElement): XmlElement[] {
  return childrenOf(element).flatMap((each) => (each.name === 'table:table-row' ? each : rowsOf(each)));
}

function repairRow(part: XmlPart, row: XmlElement): void {
  // A covered cell doesn't say what covers it. Those that no cell on their left covers are covered from above.
  let toCoverFromLeft = 0;
  for (const cell of childrenOf(row)) {
    if (cell.name !== 'table:covered-table-cell') {
      dropRowSpan(part, cell, 'table:number-rows-spanned');
      toCoverFromLeft = countOf(cell, 'table:number-columns-spanned') - 1;
      continue;
    }
    const count = countOf(cell, 'table:number-columns-repeated');
    const fromLeft = Math.min(count, toCoverFromLeft);
    toCoverFromLeft -= fromLeft;
    if (fromLeft < count) part.replace(cell, coveredCells(fromLeft) + mergedCells(count - fromLeft));
  }
}

function countOf(cell: XmlElement, attribute: string): number {
  const count = Number.parseInt(cell.attribs[attribute] ?? '', 10);
  return count > 1 ? count : 1;
}

function coveredCells(count: number): string {
  return count === 0 ? '' : `<table:covered-table-cell table:number-columns-repeated="${count}"/>`;
}

function mergedCells(count: number): string {
  return `<table:table-cell table:number-columns-repeated="${count}"><text:p>${MERGED}</text:p></table:table-cell>`;
}
