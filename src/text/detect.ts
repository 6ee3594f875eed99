import { fileTypeOf } from './file-types.js';
import { FORMATS, type Format } from './formats/table.js';

/** How every binary format starts. It spares ordinary text files the signatures' tests. */
const BINARY_START = /^(?:\s*%PDF|PK|\xd0\xcf|\{\\rtf)/;

/** The converter for a file, if it needs one. Content wins over the name: many a `.doc` is RTF or HTML. */
export function formatOf(name: string, bytes: Buffer): Format | undefined {
  const { format: named, isBinary } = fileTypeOf(name);
  if (!named && isBinary) return undefined;
  if (!named && !BINARY_START.test(bytes.toString('latin1', 0, 8))) return undefined;
  if (named?.signature?.(bytes)) return named;
  // Markup under another name, such as a template or a note about HTML, is best read as it is.
  const candidates = named?.kind === 'binary' ? FORMATS : FORMATS.filter(({ kind }) => kind === 'binary');
  return candidates.find(({ signature }) => signature?.(bytes)) ?? named;
}
