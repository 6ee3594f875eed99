import type { Parts } from '../archive.js';
import { chartTitle, elementsNamed, linksOf, parsePart, shapeText } from '../slides/package.js';
import { drawingNote, textBoxNote } from './sheet.js';

/** Notes on the charts, pictures and text boxes of each sheet. The workbook knows its sheets by these ids. */
export function drawingNotes(parts: Parts, sheetIds: readonly string[]): string[][] {
  const workbook = 'xl/workbook.bin' in parts ? 'xl/workbook.bin' : 'xl/workbook.xml';
  const sheets = linksOf(parts, workbook);
  return sheetIds.map((id) => {
    const links = [...linksOf(parts, sheets.get(id)?.path ?? '').values()];
    return links.filter(({ type }) => type === 'drawing').flatMap(({ path }) => notesOn(parts, path));
  });
}

function notesOn(parts: Parts, path: string): string[] {
  const links = linksOf(parts, path);
  return elementsNamed(parsePart(parts, path), 'pic', 'graphicFrame', 'sp').flatMap((shape) => {
    const description = elementsNamed(shape, 'cNvPr')[0]?.attribs.descr;
    if (shape.name.endsWith('pic')) return [drawingNote('Picture', description)];
    if (shape.name.endsWith('sp')) return shapeText(shape) === '' ? [] : [textBoxNote(shapeText(shape))];
    const chart = links.get(elementsNamed(shape, 'chart')[0]?.attribs['r:id'] ?? '');
    if (!chart) return [drawingNote('Embedded object', description)];
    return [drawingNote('Chart', chartTitle(parsePart(parts, chart.path)) || description)];
  });
}
