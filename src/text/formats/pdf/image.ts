import { encode } from 'jpeg-js';
import { drawPage } from './draw.js';

/** Models scale down anything larger. */
const LONG_EDGE_PIXELS = 1568;
const MAX_BYTES = 700_000;
const QUALITIES = [75, 40, 15, 5];

/** A picture of a page, from 1, that is legible and within hosts' size limits. */
export async function renderPage(
  bytes: Uint8Array,
  page: number,
): Promise<{ mimeType: string; bytes: Uint8Array }> {
  const pixels = drawPage(bytes, page, (width, height) => LONG_EDGE_PIXELS / Math.max(width, height));
  let jpeg: Uint8Array = new Uint8Array();
  for (const quality of QUALITIES) {
    jpeg = encode(pixels, quality).data;
    if (jpeg.length <= MAX_BYTES) break;
  }
  return { mimeType: 'image/jpeg', bytes: jpeg };
}
