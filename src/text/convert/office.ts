import { formatFromBytes, formatFromExtension, initSync, toMarkdownBytes } from '@firecrawl/anydoc-wasm';
import { errorCode } from '../../support/errors.js';
import type { DocumentText } from '../decode.js';
import { extensionOf } from '../file-types.js';
import { type ConversionJob, damaged, encrypted, tooLargeToConvert } from './job.js';
import { wasmBytes } from './wasm.js';

initSync({ module: wasmBytes('@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm') });

export function convertOffice({ id, bytes }: ConversionJob): DocumentText {
  const extension = extensionOf(id);
  try {
    // Many a .doc is really RTF, but an encrypted file shows no format and is known only by its name.
    return { text: toMarkdownBytes(bytes, formatFromBytes(bytes) ?? formatFromExtension(extension)) };
  } catch (error) {
    const code = errorCode(error);
    if (code === 'encrypted') throw encrypted(id);
    if (code === 'resourceLimit') throw tooLargeToConvert(id, 'it unpacks to more than the safety limit');
    throw code === '' ? error : damaged(id, `a .${extension} file`);
  }
}
