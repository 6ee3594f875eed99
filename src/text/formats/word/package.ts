import { formatNumber, MIB } from '../../../support/format.js';
import { type Parts, unpack } from '../archive.js';
import { tooLarge } from '../format.js';

// Converting takes about 10 µs and 700 bytes for each element, and more for a paragraph. These keep it to seconds.
const MAX_BYTES = 24 * MIB;
const LIMITS = [
  { what: 'XML elements', max: 400_000, pattern: /<[^/]/g },
  { what: 'paragraphs', max: 60_000, pattern: /<(?:\w{1,8}:)?[ph][ >/]/g },
];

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
  const texts = Object.values(parts).map((part) => Buffer.from(part).toString('latin1'));
  for (const { what, max, pattern } of LIMITS) {
    const limit = Math.floor(max * share);
    let count = 0;
    for (const text of texts) {
      const finder = new RegExp(pattern);
      while (count <= limit && finder.test(text)) count++;
    }
    if (count > limit) throw tooLarge(`it unpacks to more ${what} than the limit of ${formatNumber(limit)}`);
  }
  return parts;
}
