import type { DocumentText } from '../document-text.js';
import { damaged, type Source } from './format.js';
import { joinPages } from './pages.js';
import { attachmentName } from './pdf/annotations.js';
import { settleHyphens } from './pdf/hyphens.js';
import { toMarkdown } from './pdf/markdown.js';
import { type PageLayout, readPage } from './pdf/page.js';
import { type Pdf, pdfium, withPage, withPdf } from './pdf/pdfium.js';

const FULL_XFA_FORM = 2;

export function convert({ bytes }: Source): DocumentText {
  return withPdf(bytes, (pdf) => {
    const numbers = Array.from({ length: pdf.pageCount }, (_, index) => index + 1);
    const layouts = numbers.map((number) => withPage(pdf, number, (page) => readPage(pdf, page, number)));
    if (layouts.every((layout) => !layout)) throw damaged('a PDF');

    const bodySize = usualSize(layouts);
    const bodies = settleHyphens(layouts.map((layout) => toBody(layout, bodySize)));
    const pages = bodies.map((body, index) => {
      const blocks = index === 0 ? [body, ...documentNotes(pdf)] : [body];
      return { body: blocks.filter(Boolean).join('\n\n') };
    });
    const scannedPages = numbers.filter((number) => layouts[number - 1]?.isScanned);
    return { ...joinPages('page', pages), ...(scannedPages.length > 0 && { scannedPages }) };
  });
}

function toBody(layout: PageLayout | undefined, bodySize: number): string {
  if (!layout)
    return "[This page is damaged and can't be read. Open the PDF in its program and save it again.]";
  const blocks = layout.columns.flatMap(({ rows, rules, hasNoHeadings }) =>
    toMarkdown(rows, rules, hasNoHeadings ? Infinity : bodySize),
  );
  if (blocks.length === 0 && !layout.isScanned) return '[Blank page.]';
  return [...blocks, ...layout.notes].join('\n\n');
}

/** The font size that two thirds of the text doesn't exceed, so that small print doesn't make headings of the rest. */
function usualSize(layouts: readonly (PageLayout | undefined)[]): number {
  const lengths = new Map<number, number>();
  const rows = layouts.flatMap((layout) => layout?.columns ?? []).flatMap((column) => column.rows);
  for (const { size, text, order } of rows.flatMap(({ spans }) => spans)) {
    const rounded = Math.round(size * 2) / 2;
    if (order !== undefined) lengths.set(rounded, (lengths.get(rounded) ?? 0) + text.length);
  }
  let remaining = ([...lengths.values()].reduce((sum, length) => sum + length, 0) * 2) / 3;
  for (const [size, length] of [...lengths].sort((a, b) => a[0] - b[0])) {
    remaining -= length;
    if (remaining <= 0) return size;
  }
  return Infinity;
}

/** What the file holds outside its pages. */
function documentNotes({ document }: Pdf): string[] {
  const notes: string[] = [];
  const names = Array.from({ length: pdfium.FPDFDoc_GetAttachmentCount(document) }, (_, index) =>
    attachmentName(pdfium.FPDFDoc_GetAttachment(document, index)),
  );
  if (names.length > 0) {
    notes.push(`[Attached files, not read: ${names.join(', ')}. Open the PDF in its program to see them.]`);
  }
  if (pdfium.FPDF_GetFormType(document) === FULL_XFA_FORM) {
    notes.push(
      '[This is an XFA form, whose content is not read. Open it in Adobe Reader and print it to PDF.]',
    );
  }
  return notes;
}
