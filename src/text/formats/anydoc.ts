import { formatFromBytes, formatFromExtension, initSync, toMarkdownBytes } from '@firecrawl/anydoc-wasm';
import { errorCode } from '../../support/errors.js';
import { damaged, encrypted, type Source, tooLarge } from './format.js';
import { wasmBytes } from './wasm.js';

initSync({ module: wasmBytes('@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm') });

/** What the anydoc library makes of a file. */
export function anydocMarkdown({ bytes, extension }: Source): string {
  // Many a .doc is really RTF, but an encrypted file shows no format and is known only by its name.
  const format = formatFromBytes(bytes) ?? formatFromExtension(extension);
  if (format === 'rtf' && hasOpenGroups(bytes)) throw damaged('an RTF file');
  try {
    return toMarkdownBytes(bytes, format);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'encrypted') throw encrypted();
    if (code === 'resourceLimit') throw tooLarge('it unpacks to more than the safety limit');
    throw code === '' ? error : damaged(`a .${extension} file`);
  }
}

/** The parser takes a truncated RTF file for a shorter one. */
function hasOpenGroups(bytes: Uint8Array): boolean {
  const syntax = /\\bin(\d+) ?|\\[\\{}]|[{}]/g;
  const source = Buffer.from(bytes).toString('latin1');
  let depth = 0;
  for (let match = syntax.exec(source); match; match = syntax.exec(source)) {
    syntax.lastIndex += Number(match[1] ?? 0);
    if (match[0] === '{') depth++;
    if (match[0] === '}' && --depth === 0) return false;
  }
  return depth > 0;
}
