import { unzipSync, zipSync } from 'fflate';
import { formatBytes, MIB } from '../../support/format.js';
import { damaged, tooLarge } from './format.js';

const MAX_UNPACKED_BYTES = 64 * MIB;
/** The parts that parsers read. Pictures and films can be large, and cost nothing. */
const IS_MARKUP = /\.(xml|rels|x?html?|mht|rtf|txt|opf|bin)$|^mimetype$/i;

/** The files in an Office, OpenDocument or EPUB package, by path. */
export type Parts = Record<string, Uint8Array>;

/**
 * Unpacks the parts that `wanted` picks. A package whose markup is over the limit is refused from its
 * directory alone, and no part grows past the size that the directory gives for it.
 */
export function unpack(
  bytes: Uint8Array,
  kind: string,
  wanted: (path: string) => boolean,
  { maxBytes = MAX_UNPACKED_BYTES, onlyWantedCount = false } = {},
): Parts {
  let total = 0;
  const count = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (wanted(name) || (!onlyWantedCount && IS_MARKUP.test(name))) total += originalSize;
    return false;
  };
  try {
    unzipSync(bytes, { filter: count });
    if (total <= maxBytes) return unzipSync(bytes, { filter: ({ name }) => wanted(name) });
  } catch {
    throw damaged(kind);
  }
  throw tooLarge(`it unpacks to ${formatBytes(total)}, over the limit of ${formatBytes(maxBytes)}`);
}

/** Without compression, since the package is only handed on to a parser. */
export function pack(parts: Parts): Uint8Array {
  return zipSync(parts, { level: 0 });
}
