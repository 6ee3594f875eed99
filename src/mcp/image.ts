import type { ImageContent } from '@modelcontextprotocol/server';
import type { Library } from '../library/library.js';
import { imageTypeOf, refuseOversizeImage } from '../text/images.js';
import type { RequestContext } from './context.js';

export async function readImage(library: Library, id: string): Promise<ImageContent> {
  const { bytes } = await library.reader.content(id);
  const mimeType = imageTypeOf(id, bytes);
  refuseOversizeImage(id, bytes);
  return { type: 'image', mimeType, data: bytes.toString('base64') };
}

export async function readPageImage(
  id: string,
  page: number,
  { library, cancel }: RequestContext,
): Promise<ImageContent> {
  const { mimeType, bytes } = await library.pageImage(id, page, cancel);
  return { type: 'image', mimeType, data: Buffer.from(bytes).toString('base64') };
}
