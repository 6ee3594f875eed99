import type { ImageContent } from '@modelcontextprotocol/server';
import type { Library } from '../library/library.js';
import { quote } from '../support/format.js';
import { fileTypeOf } from '../text/file-types.js';
import { base64Length, refuseOversize } from './message-size.js';

/** The kinds that models accept. Hosts fail a whole turn on others. */
export function isViewableImage(id: string): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(fileTypeOf(id).mimeType ?? '');
}

export async function readImage(library: Library, id: string): Promise<ImageContent> {
  const { bytes, mimeType } = await library.read(id);
  refuseOversize(base64Length(bytes.length), quote(id), 'Make the picture smaller.');
  return { type: 'image', mimeType, data: bytes.toString('base64') };
}
