// xlsx, xlsm, xlsb and their templates.
import type { WorkBook } from '@e965/xlsx';
import { type Parts, pack, unpack } from '../archive.js';
import type { Sheet } from './sheet.js';
import { KIND } from './sheet.js';
import { allCells, readWorkbook, sheetsOf } from './workbook.js';
import { repairParts } from './xlsx-repairs.js';

const IS_READ = /\.(xml|rels|vml)$|^xl\/(?!embeddings|printerSettings|vbaProject|activeX).*\.bin$/i;
const IS_UNUSED = /^xl\/(pivotCache|calcChain)/i;

export async function readXlsx(bytes: Uint8Array): Promise<Sheet[]> {
  const parts = unpack(bytes, KIND, (path) => IS_READ.test(path) && !IS_UNUSED.test(path));
  repairParts(parts);
  const workbook = readWorkbook(pack(parts));
  if (asksForCalculation(parts)) dropPlaceholderResults(workbook);
  const sheets = sheetsOf(workbook);
  if (!Object.keys(parts).some((path) => /drawings\/[^/]*\.xml$/.test(path))) return sheets;

  const { drawingNotes } = await import('./xlsx-drawings.js');
  const entries = (workbook.Workbook?.Sheets ?? []) as { id?: string; strRelID?: string }[];
  const notes = drawingNotes(
    parts,
    entries.map(({ id, strRelID }) => id ?? strRelID ?? ''),
  );
  return sheets.map((sheet, index) => {
    // SheetJS fills a chart sheet with the chart's numbers, without their labels.
    const isChart = workbook.Sheets[sheet.name]?.['!type'] === 'chart';
    return { ...sheet, rows: isChart ? [] : sheet.rows, notes: notes[index] ?? [] };
  });
}

function asksForCalculation(parts: Parts): boolean {
  return /fullCalcOnLoad="(1|true)"/.test(Buffer.from(parts['xl/workbook.xml'] ?? []).toString());
}

/** Programs that cannot calculate save 0 as every formula's result, and leave the rest to Excel. */
function dropPlaceholderResults(workbook: WorkBook): void {
  const formulas = [];
  for (const cell of allCells(workbook)) {
    if (!cell.f || cell.t === 'z') continue;
    if (cell.v !== 0) return;
    formulas.push(cell);
  }
  for (const cell of formulas) cell.t = 'z';
}
