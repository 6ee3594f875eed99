import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';
import { fileTypeOf } from './file-types.js';
import { refuseLfsPointer } from './placeholders.js';

/** The kinds that models accept, and how their bytes start. Hosts fail a whole turn on anything else. */
const SIGNATURES = new Map([
  ['image/png', /^\x89PNG\r\n\x1a\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
]);

export function isViewableImage(id: string): boolean {
  return SIGNATURES.has(fileTypeOf(id).mimeType ?? '');
}

/** The type that the bytes really have: many a `.png` is a JPEG. Throws when they are no picture. */
export function imageTypeOf(id: string, bytes: Buffer): string {
  const start = bytes.toString('latin1', 0, 12);
  for (const [mimeType, signature] of SIGNATURES) {
    if (signature.test(start)) return mimeType;
  }
  refuseLfsPointer(id, bytes);
  const what =
    bytes.length === 0
      ? 'is an empty file, not a picture'
      : 'does not hold a PNG, JPEG, GIF or WebP picture, despite its name';
  throw new DocsError('damaged', `${quote(id)} ${what}. Save the picture again.`);
}
