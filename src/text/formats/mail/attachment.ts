import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { extension as extensionFor } from 'mime-types';
import { asBuffer } from '../../../support/bytes.js';
import { DocsError } from '../../../support/errors.js';
import { decodeOrExplain } from '../../decode.js';
import { formatOf } from '../../detect.js';
import { extensionOf, fileTypeOf } from '../../file-types.js';
import { fenced } from '../fenced.js';
import { COMPOUND_FILE_START } from '../signatures.js';
import type { Attachment, Mail } from './mail.js';
import { looksLikeMime, mailOf, parseMime } from './mime.js';

export function isCompoundFile(bytes: Uint8Array): boolean {
  return asBuffer(bytes).toString('latin1', 0, 8) === COMPOUND_FILE_START;
}

/** A name that tells the attachment's format, from its MIME type if its own does not. */
export function fileNameOf({ name = '', mimeType = '' }: Attachment): string {
  if (mimeType === 'message/rfc822') return 'attachment.eml';
  if (fileTypeOf(name).mimeType !== undefined || /^(?:application\/octet-stream|text\/plain)$/.test(mimeType))
    return name;
  return `attachment.${extensionFor(mimeType) || ''}`;
}

/** An attachment's text as Markdown or, if it is a mail, the way to read it. */
export async function readAttachment(
  name: string,
  content: Uint8Array,
  charset = '',
): Promise<string | (() => Promise<Mail>)> {
  if (content.length === 0) return '[This attachment is empty.]';
  const extension = extensionOf(name);
  if (extension === 'p7m')
    throw new DocsError('encrypted', 'is encrypted or sealed (S/MIME). Open it in a mail program.');
  const format = formatOf(name, asBuffer(content));
  if (format?.name === 'msg' && isCompoundFile(content)) {
    return async () => (await import('./outlook.js')).readOutlookMail(content);
  }
  if (format && /^(?:eml|msg|mhtml)$/.test(format.name) && looksLikeMime(content)) {
    // Every mail goes back to the caller, which keeps count of the depth.
    const isMail = format.name !== 'mhtml' || extension === 'msg' || (await parseMime(content)).email.to;
    if (isMail) return async () => mailOf(await parseMime(content));
  }
  if (!format || format.name === 'eml' || format.name === 'msg') {
    return fenced(textOf(name, content, charset).replace(/\r\n?/g, '\n').trimEnd(), '');
  }

  const bytes = format.kind === 'text' ? Buffer.from(textOf(name, content, charset)) : content;
  const { convert } = await format.load();
  const { text: converted, scannedPages = [] } = await convert({ bytes, extension });
  // An attachment's pages can't be asked for as images.
  const text = converted.replace(
    /call read_document with page \d+ and image: true/g,
    'save the attachment to the folder',
  );
  if (text.trim() === '') throw new DocsError('no-text', 'has no text. Open the mail to see it.');
  if (scannedPages.length === 0) return text;
  const scans = `Scanned pages, which are not read inside a mail: ${scannedPages.join(', ')}`;
  return `[${scans}. Save the attachment to the folder to read them.]\n\n${text}`;
}

function textOf(name: string, bytes: Uint8Array, charset: string): string {
  const isBinary = fileTypeOf(name).isBinary && !fileTypeOf(name).format;
  // Mail programs often say US-ASCII of UTF-8.
  const encoding = (/ascii/i.test(charset) ? undefined : normalizeEncoding(charset)) ?? 'utf-8';
  try {
    if (!isBinary) return decodeOrExplain(name, bytes, encoding);
  } catch (error) {
    // Its advice is for files in the folder.
    if (error instanceof DocsError && error.problem === 'undecodable') {
      throw new DocsError(
        'undecodable',
        `is not ${encoding.toUpperCase()} text. Save it from a mail program to read it.`,
      );
    }
  }
  throw new DocsError('binary', 'is a binary file. Save it from a mail program to open it.');
}
