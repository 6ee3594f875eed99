import { child, childrenOf, descendants, textOf, type XmlElement, type XmlPart } from '../xml.js';
import type { NumberedStyles } from './docx-lists.js';
import { settingOf } from './docx-looks.js';
import { paragraph, text } from './docx-markup.js';
import { NO_WORDS } from './list-labels.js';
import { MERGED } from './merged-cells.js';

/** Whether a part may have a table that needs repair. */
export function hasTableToRepair(xml: string, styles: NumberedStyles): boolean {
  return xml.includes('</w:tc>') && (/<w:(?:vMerge|numPr)\b/.test(xml) || styles.areUsedIn(xml));
}

/** Fills the cells that anydoc would leave blank, though a reader sees something in them. */
export function repairTable(part: XmlPart, table: XmlElement, styles: NumberedStyles): void {
  let mergesAbove = new Set<number>();
  for (const row of membersOf(table, 'w:tr')) {
    if (child(row, 'w:trPr', 'w:del')) continue;
    const merges = new Set<number>();
    let column = Number(settingOf(row, 'w:trPr', 'w:gridBefore') ?? 0);
    for (const cell of membersOf(row, 'w:tc')) {
      const width = Number(settingOf(cell, 'w:tcPr', 'w:gridSpan') ?? 1);
      const merge = child(cell, 'w:tcPr', 'w:vMerge');
      const isCovered = merge && merge.attribs['w:val'] !== 'restart' && mergesAbove.has(column);
      if (isCovered) part.replace(cell, mergedCell(width));
      else keepLoneNumber(part, cell, styles);
      if (merge) merges.add(column);
      column += width;
    }
    mergesAbove = merges;
  }
}

/** A table's rows or a row's cells, some of which may be inside form controls. */
function membersOf(element: XmlElement, name: string): XmlElement[] {
  return childrenOf(element).flatMap((each) => {
    if (each.name === name) return [each];
    return /^w:(?:sdt|sdtContent|customXml)$/.test(each.name) ? membersOf(each, name) : [];
  });
}

function mergedCell(width: number): string {
  return `<w:tc><w:tcPr><w:gridSpan w:val="${width}"/></w:tcPr>${paragraph(MERGED)}</w:tc>`;
}

/** A column of running numbers is made of numbered paragraphs with no words, which anydoc drops. */
function keepLoneNumber(part: XmlPart, cell: XmlElement, styles: NumberedStyles): void {
  const properties = child(cell, 'w:p', 'w:pPr');
  if (!properties) return;
  const list = settingOf(properties, 'w:numPr', 'w:numId');
  const isNumbered = list === undefined ? styles.has(settingOf(properties, 'w:pStyle')) : list !== '0';
  if (!isNumbered || descendants(cell, 'w:t').some((words) => textOf(words).trim() !== '')) return;
  part.insertAfter(properties, `<w:r>${text(NO_WORDS)}</w:r>`);
}
