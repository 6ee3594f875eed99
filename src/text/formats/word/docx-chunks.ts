import { DocsError } from '../../../support/errors.js';
import type { Convert } from '../format.js';
import { decodeXml } from '../xml.js';
import { unseen } from './marks.js';
import { isZip } from './package.js';

/** The text of a file that a document holds whole, for Word to merge in when it is opened (an "altChunk"). */
export async function chunkText(
  path: string,
  bytes: Uint8Array | undefined,
  convertDocx?: Convert,
): Promise<string> {
  const missing = unseen('Inserted document');
  if (!bytes) return missing;
  try {
    if (isZip(bytes)) return (await convertDocx?.({ bytes, extension: 'docx' }))?.text ?? missing;
    const text = decodeXml(bytes);
    const start = text.slice(0, 1000).trimStart();
    if (start.startsWith('{\\rtf'))
      return (await import('../rtf.js')).convert({ bytes, extension: 'rtf' }).text;
    if (/^MIME-Version:/im.test(start) || /\.mht(?:ml)?$/i.test(path)) {
      return await textFrom(await import('../mhtml.js'), bytes, 'mht');
    }
    if (/\.txt$/i.test(path)) return text;
    if (/\.xml$/i.test(path) && !/<html/i.test(start)) return missing;
    return await textFrom(await import('../html.js'), Buffer.from(text), 'html');
  } catch (error) {
    if (error instanceof DocsError) return missing;
    throw error;
  }
}

async function textFrom(format: { convert: Convert }, bytes: Uint8Array, extension: string): Promise<string> {
  return (await format.convert({ bytes, extension })).text;
}
