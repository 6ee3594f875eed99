// The one place that calls SheetJS's reader.

import { type CellObject, type ParsingOptions, type Range, read, utils, type WorkBook } from '@e965/xlsx';
import { asBuffer } from '../../../support/bytes.js';
import { errorMessage } from '../../../support/errors.js';
import { damaged, encrypted } from '../format.js';
import { cellText } from './cell-text.js';
import type { NumberStyle } from './numbers.js';
import { KIND, type Row, type Sheet } from './sheet.js';

const MAX_COLUMNS = 16_384;

export function readWorkbook(data: Uint8Array | string, options: ParsingOptions = {}): WorkBook {
  const input = typeof data === 'string' ? data : asBuffer(data);
  const type = typeof data === 'string' ? 'string' : 'buffer';
  // SheetJS prints remarks on what it skips, and has no option against it.
  const { log, warn, error } = console;
  const ignore = (): void => {};
  Object.assign(console, { log: ignore, warn: ignore, error: ignore });
  try {
    // Only `cellStyles` brings hidden rows and columns. It also brings number formats and blank cells.
    return read(input, { type, dense: true, cellStyles: true, cellHTML: false, ...options });
  } catch (failure) {
    throw /password|encrypt/i.test(errorMessage(failure)) ? encrypted() : damaged(KIND);
  } finally {
    Object.assign(console, { log, warn, error });
  }
}

export function sheetsOf(workbook: WorkBook): Sheet[] {
  if (workbook.SheetNames.length === 0) throw damaged(KIND);
  const style: NumberStyle = {
    date1904: Boolean(workbook.Workbook?.WBProps?.date1904),
    isOpenDocument: workbook.bookType === 'ods',
  };
  return workbook.SheetNames.map((name, index) => {
    const sheet = workbook.Sheets[name];
    // SheetJS leaves out, without a word, a sheet that it fails to read.
    if (!sheet) throw damaged(KIND);
    const filter = sheet['!autofilter']?.ref;
    return {
      name,
      rows: filledRows(sheet['!data'] ?? [], style),
      merges: byFirstRow(sheet['!merges'] ?? []),
      filterRow: filter ? utils.decode_range(filter).s.r : undefined,
      isHidden: Boolean(workbook.Workbook?.Sheets?.[index]?.Hidden),
      isRowHidden: (row) => Boolean(sheet['!rows']?.[row]?.hidden),
      isColumnHidden: (column) => Boolean(sheet['!cols']?.[column]?.hidden),
      notes: [],
    };
  });
}

/** Every cell that the file holds, on any sheet. */
export function* allCells(workbook: WorkBook): Generator<CellObject> {
  for (const sheet of Object.values(workbook.Sheets)) {
    const rows: CellObject[][] = sheet?.['!data'] ?? [];
    for (const row of Object.values(rows)) yield* Object.values(row);
  }
}

/** Goes by the cells that exist, not by the range that the sheet declares, which can be huge or too small. */
function filledRows(data: CellObject[][], style: NumberStyle): Row[] {
  const rows: Row[] = [];
  for (const [index, source] of Object.entries(data)) {
    if (source.length > MAX_COLUMNS) throw damaged(KIND);
    const cells: Row['cells'] = [];
    for (const key of Object.keys(source)) {
      const cell = source[Number(key)];
      if (!cell) throw damaged(KIND);
      const text = cellText(cell, style);
      if (text !== '') cells[Number(key)] = { text, isNumber: cell.t === 'n' };
    }
    if (cells.length > 0) rows.push({ index: Number(index), cells });
  }
  return rows;
}

function byFirstRow(ranges: readonly Range[]): Map<number, Range[]> {
  const byRow = new Map<number, Range[]>();
  for (const range of ranges) {
    const inRow = byRow.get(range.s.r) ?? [];
    inRow.push(range);
    byRow.set(range.s.r, inRow);
  }
  return byRow;
}
