import type { DocumentText } from './document-text.js';

/** What OCR read on a page, or why it has read nothing. */
export type PageReading = { readonly text: string } | 'waiting' | 'failed' | 'off';

const WHY_NO_TEXT = {
  waiting: 'it is scanned, and OCR has not read it yet',
  failed: 'it is scanned, and OCR could not read it',
  off: 'it is scanned, and OCR is off',
};

/** Ends each scanned page with what OCR read there, or with a note that says how to see it. */
export function withScannedPages(
  converted: DocumentText,
  readingOf: (page: number) => PageReading,
): DocumentText {
  const { pageStarts: oldStarts = [], scannedPages = [] } = converted;
  const scanned = new Set(scannedPages);
  const pageStarts: number[] = [];
  let text = '';
  for (const [index, start] of oldStarts.entries()) {
    const page = index + 1;
    const own = converted.text.slice(start, oldStarts[index + 1]);
    pageStarts.push(text.length);
    text += scanned.has(page) ? `${own.trimEnd()}\n\n${describe(page, readingOf(page))}\n\n` : own;
  }
  return { ...converted, text, pageStarts };
}

function describe(page: number, reading: PageReading): string {
  const howToSee = `Call read_document with page ${page} to see it.`;
  if (typeof reading === 'string') return `[No text on this page: ${WHY_NO_TEXT[reading]}. ${howToSee}]`;
  if (reading.text.trim() === '') return `[No text on this page: OCR found no words. ${howToSee}]`;
  return `[Read by OCR, which can misread words and numbers. ${howToSee}]\n\n${reading.text.trim()}`;
}
