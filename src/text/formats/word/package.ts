import { formatNumber, MIB } from '../../../support/format.js';
import { type Parts, unpack } from '../archive.js';
import { tooLarge } from '../format.js';

// anydoc takes about 4 µs and 450 bytes for each element, so these keep it to a few seconds and 300 MB.
const MAX_BYTES = 24 * MIB;
const MAX_ELEMENTS = 600_000;

const MEDIA_FOLDER = /^(?:word\/(?:media|embeddings|fonts)|Pictures|ObjectReplacements|Thumbnails|Media)\//;
const MEDIA_FILE =
  /\.(?:png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|[ot]tf|woff2?|mp[34]|m4[av]|ogg|wav|webm|pdf|bin)$/i;

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

/** A document's parts without its pictures and fonts. A document inside another gets a `share` of the limits. */
export function unpackText(bytes: Uint8Array, kind: string, share = 1): Parts {
  const isText = (path: string): boolean => !MEDIA_FOLDER.test(path) && !MEDIA_FILE.test(path);
  const parts = unpack(bytes, kind, isText, { maxBytes: MAX_BYTES * share, onlyWantedCount: true });
  const elements = Object.values(parts).reduce((sum, part) => sum + countElements(part), 0);
  if (elements <= MAX_ELEMENTS * share) return parts;
  throw tooLarge(
    `it unpacks to ${formatNumber(elements)} XML elements, over the limit of ${formatNumber(MAX_ELEMENTS * share)}`,
  );
}

function countElements(part: Uint8Array): number {
  const [opening, slash] = [0x3c, 0x2f];
  let count = 0;
  for (let at = part.indexOf(opening); at >= 0; at = part.indexOf(opening, at + 1)) {
    if (part[at + 1] !== slash) count++;
  }
  return count;
}
