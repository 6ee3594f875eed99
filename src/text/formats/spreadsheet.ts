import { asBuffer } from '../../support/bytes.js';
import type { DocumentText } from '../document-text.js';
import type { Source } from './format.js';
import { joinPages } from './pages.js';
import { sheetBody } from './sheets/layout.js';
import type { Sheet } from './sheets/sheet.js';
import { SizeBudget } from './sheets/size.js';

export async function convert({ bytes }: Source): Promise<DocumentText> {
  const sheets = await readSheets(asBuffer(bytes));
  const budget = new SizeBudget();
  const pages = sheets.map((sheet) => ({ name: sheet.name, body: sheetBody(sheet, budget) }));
  return joinPages('sheet', pages);
}

/** Goes by the content, since programs export all kinds of things as `.xls`. */
async function readSheets(bytes: Buffer): Promise<Sheet[]> {
  const start = bytes.toString('latin1', 0, 4);
  if (start === 'PK\x03\x04') {
    const isOpenDocument = bytes.includes('META-INF/manifest.xml') || bytes.includes('content.xml');
    if (isOpenDocument && !bytes.includes('xl/workbook'))
      return (await import('./sheets/ods.js')).readOds(bytes);
    return (await import('./sheets/xlsx.js')).readXlsx(bytes);
  }
  // Excel 2 to 4 wrote their records with no container around them.
  const isBareRecords = bytes[0] === 9 && [0, 2, 4, 8].includes(bytes[1] ?? -1);
  if (start === '\xd0\xcf\x11\xe0' || isBareRecords) return (await import('./sheets/xls.js')).readXls(bytes);
  return (await import('./sheets/text-export.js')).readTextExport(bytes);
}
