import { CFB, set_cptable, type WorkBook, type WorkSheet } from '@e965/xlsx';
import { hasBrokenLinks } from '../compound-loops.js';
import { damaged, encrypted } from '../format.js';
import { type Font, isTelling } from './fonts.js';
import { drawingNote, KIND, type Sheet, textBoxNote } from './sheet.js';
import { allCells, readWorkbook, sheetsOf } from './workbook.js';

/** What SheetJS keeps of a drawing: its id and type, and its text. */
interface DrawingRecord {
  readonly cmo?: readonly number[];
  readonly TxO?: { readonly t?: string };
}

const OBJECT_TYPE = { chart: 5, picture: 8, comment: 25 };
const RECORD = { font: 0x31, endOfSection: 0x0a };
/** Where a font's record has these. */
const FONT = { flags: 6, script: 12, isWide: 19, name: 20 };
const STRUCK_FLAG = 8;
const LOST_FONT =
  '[This workbook has a struck-out or symbol font, which reads here as plain letters. Save as .xlsx to see where.]';

export async function readXls(bytes: Buffer): Promise<Sheet[]> {
  if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
  if (bytes[0] === 0xd0 && hasBrokenLinks(bytes)) throw damaged(KIND);
  // Before Excel 97, text was in a code page. Their tables are large, so only such files load them.
  if (!bytes.includes('Workbook', 0, 'utf16le'))
    set_cptable(await import('@e965/xlsx/dist/cpexcel.full.mjs'));
  const workbook = readWorkbook(bytes);
  const records = workbookStream(bytes);
  const fonts = records ? fontsIn(records) : [];
  if (fonts.some(({ isRaised }) => isRaised)) flagMixedFonts(workbook);
  const hasLostFont = fonts.some((font) => isTelling({ ...font, isRaised: false }));
  const sheets = sheetsOf(workbook);
  return sheets.map((sheet) => {
    const source = workbook.Sheets[sheet.name] as WorkSheet;
    // A chart sheet's cells are leftovers of the chart, without their labels.
    if (source['!type'] === 'chart') return { ...sheet, rows: [], notes: [drawingNote('Chart')] };
    const drawings: DrawingRecord[] = Object.values(source['!objects'] ?? []);
    const notes = drawings.flatMap(noteOn);
    if (hasLostFont && sheet.rows.length > 0) notes.push(LOST_FONT);
    return { ...sheet, notes };
  });
}

function noteOn({ cmo, TxO }: DrawingRecord): string[] {
  const type = cmo?.[1];
  if (type === OBJECT_TYPE.chart) return [drawingNote('Chart')];
  if (type === OBJECT_TYPE.picture) return [drawingNote('Picture')];
  return type !== OBJECT_TYPE.comment && TxO?.t?.trim() ? [textBoxNote(TxO.t)] : [];
}

function workbookStream(bytes: Buffer): Buffer | undefined {
  if (bytes[0] !== 0xd0) return undefined;
  const stream = CFB.find(CFB.read(bytes, { type: 'buffer' }), '/Workbook');
  if (!stream) return undefined;
  // SheetJS reads what there is of a stream that was cut short.
  if (stream.content.length < stream.size) throw damaged(KIND);
  return Buffer.from(stream.content);
}

/** The fonts are in the first section. Each record starts with its type and its length. */
function fontsIn(records: Buffer): Font[] {
  const fonts: Font[] = [];
  for (let at = 0; at + FONT.name < records.length; ) {
    const type = records.readUInt16LE(at);
    const record = records.subarray(at, at + 4 + records.readUInt16LE(at + 2));
    at += record.length;
    if (type === RECORD.endOfSection) break;
    if (type !== RECORD.font) continue;
    fonts.push({
      name: record.toString(record[FONT.isWide] ? 'utf16le' : 'latin1', FONT.name),
      isStruck: Boolean((record[FONT.flags] ?? 0) & STRUCK_FLAG),
      isRaised: record[FONT.script] === 1,
    });
  }
  return fonts;
}

/** SheetJS drops the fonts within a cell, so 10⁶ reads 106. It gives `r` only to strings in one font. */
function flagMixedFonts(workbook: WorkBook & { Strings?: { t: string; r?: string }[] }): void {
  const mixed = (workbook.Strings ?? []).filter(({ t, r }) => r === undefined && /\d/.test(t));
  const texts = new Set<unknown>(mixed.map(({ t }) => t));
  for (const cell of allCells(workbook)) {
    if (cell.t !== 's' || !texts.has(cell.v)) continue;
    cell.v = `${String(cell.v)} [Some digits may be a superscript. Save as .xlsx to see which.]`;
  }
}
