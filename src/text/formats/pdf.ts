import { initSync, LiteParse } from '@llamaindex/liteparse-wasm';
import { DocsError, errorMessage } from '../../support/errors.js';
import type { DocumentText } from '../document-text.js';
import { damaged, encrypted, type Source } from './format.js';
import { wasmBytes } from './wasm.js';

initSync({ module: wasmBytes('@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm') });

const NO_TEXT = '[No text on this page: it is blank or a scanned image.]';
const VERTICAL_FONT = /\/Encoding\s*\/(?:[\w-]{1,30}-)?V\b/;
const VERTICAL_WARNING = '[This PDF uses vertical writing, which is extracted out of order and in part.]\n\n';

export async function convert({ bytes }: Source): Promise<DocumentText> {
  const parser = new LiteParse({
    ocrEnabled: false,
    keepHeadersFooters: true,
    maxPages: 1_000_000,
    outputFormat: 'markdown',
    imageMode: 'off',
    quiet: true,
  });
  const { pages } = await parser
    .parse(bytes)
    .catch((error: unknown) => {
      if (/password/i.test(errorMessage(error))) throw encrypted();
      throw errorMessage(error).startsWith('parse failed') ? damaged('a PDF') : error;
    })
    .finally(() => parser.free());

  // A scanned page has no `text`, though its `markdown` is not empty.
  if (pages.every((page) => page.text.trim() === '')) {
    throw new DocsError(
      'no-text',
      'has no text: its pages are scanned images or blank. Add a text layer with OCR first.',
    );
  }
  const isVertical = VERTICAL_FONT.test(
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1'),
  );
  const pageStarts: number[] = [];
  let text = '';
  for (const [index, page] of pages.entries()) {
    const body = page.text.trim() === '' ? NO_TEXT : page.markdown?.trim() || page.text;
    pageStarts.push(text.length);
    text += `<!-- page ${index + 1} -->\n\n${isVertical ? VERTICAL_WARNING : ''}${body}\n\n`;
  }
  return { text, pageStarts };
}
