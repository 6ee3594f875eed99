import { escapeXml } from '../xml.js';

export function text(words: string): string {
  return `<w:t xml:space="preserve">${escapeXml(words)}</w:t>`;
}

export function paragraph(words: string): string {
  return `<w:p><w:r>${text(words)}</w:r></w:p>`;
}

/** A text box is the only way to have a table inside a run. */
export function tableInBox(rows: readonly string[][]): string {
  if (rows.length === 0) return '';
  const cell = (words: string): string => `<w:tc>${paragraph(words)}</w:tc>`;
  const table = rows.map((row) => `<w:tr>${row.map(cell).join('')}</w:tr>`).join('');
  return `<w:pict><w:txbxContent><w:tbl>${table}</w:tbl></w:txbxContent></w:pict>`;
}
