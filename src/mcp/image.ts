import type { ImageContent } from '@modelcontextprotocol/server';
import type { Library } from '../library/library.js';
import { quote } from '../support/format.js';
import { imageTypeOf } from '../text/images.js';
import { base64Length, refuseOversize } from './message-size.js';

export async function readImage(library: Library, id: string): Promise<ImageContent> {
  const { bytes } = await library.reader.content(id);
  const mimeType = imageTypeOf(id, bytes);
  refuseOversize(base64Length(bytes.length), quote(id), 'Make the picture smaller.');
  return { type: 'image', mimeType, data: bytes.toString('base64') };
}
