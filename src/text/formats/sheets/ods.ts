import { strFromU8 } from 'fflate';
import { pack, unpack } from '../archive.js';
import { damaged, encrypted } from '../format.js';
import { withLink } from './cell-text.js';
import { type Span, surveyContent } from './ods-survey.js';
import { KIND, type Sheet } from './sheet.js';
import { readWorkbook, sheetsOf } from './workbook.js';

const MANIFEST = 'META-INF/manifest.xml';

export function readOds(bytes: Uint8Array): Sheet[] {
  const parts = unpack(bytes, KIND, (path) => ['content.xml', 'styles.xml', MANIFEST].includes(path));
  const manifest = strFromU8(parts[MANIFEST] ?? new Uint8Array());
  if (manifest.includes('encryption-data')) throw encrypted();
  if (!parts['content.xml']) throw damaged(KIND);

  const { xml, sheets: surveys } = surveyContent(strFromU8(parts['content.xml']), manifest);
  // SheetJS knows the format by its manifest, and fails without styles.
  const repaired = {
    'styles.xml': Buffer.from('<styles/>'),
    ...parts,
    'content.xml': Buffer.from(writeLinks(xml)),
    [MANIFEST]: Buffer.from('<manifest/>'),
  };
  // Without blank cells, which one tag can repeat by the million.
  const workbook = readWorkbook(pack(repaired), { cellStyles: false, cellNF: true });
  return sheetsOf(workbook).map((sheet, index) => {
    const survey = surveys[index];
    if (!survey) throw damaged(KIND);
    return {
      ...sheet,
      name: survey.name,
      isHidden: survey.isHidden,
      isRowHidden: isWithin(survey.hiddenRows),
      isColumnHidden: isWithin(survey.hiddenColumns),
      notes: survey.notes,
    };
  });
}

/** The spans are in order. */
function isWithin(spans: readonly Span[]): (index: number) => boolean {
  return (index) => {
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((spans[middle] as Span).end <= index) low = middle + 1;
      else high = middle;
    }
    return index >= (spans[low]?.start ?? Infinity);
  };
}

/** SheetJS keeps only the last link in a cell. */
function writeLinks(xml: string): string {
  const link = /<text:a [^<>]*?xlink:href="([^"<>]*)"[^<>]*>([^<]*)<\/text:a>/g;
  return xml.replace(link, (_, target: string, text: string) => withLink(text, target));
}
