import { fileTypeOf } from './file-types.js';
import { FORMATS, type Format } from './formats/table.js';

/** The converter for a file, if it needs one. Content wins over the name: many a `.doc` is RTF or HTML. */
export function formatOf(name: string, bytes: Buffer): Format | undefined {
  const { format: named, isUnknown } = fileTypeOf(name);
  if (!named && !isUnknown) return undefined;
  if (named?.signature?.(bytes)) return named;
  // A file with no telling name that holds markup is still best read as it is.
  const candidates = named?.kind === 'binary' ? FORMATS : FORMATS.filter(({ kind }) => kind === 'binary');
  return candidates.find(({ signature }) => signature?.(bytes)) ?? named;
}
