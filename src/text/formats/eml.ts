import { decode } from '../decode.js';
import type { DocumentText } from '../document-text.js';
import { damaged, type Source } from './format.js';
import { looksLikeMime, mailOf, parseMime } from './mail/mime.js';
import { renderMail } from './mail/render.js';

export async function convert({ bytes }: Source): Promise<DocumentText> {
  if (looksLikeMime(bytes)) return { text: await renderMail(await mailOf(await parseMime(bytes))) };
  // Other programs use a mail's extensions for plain text.
  const text = decode(bytes, 'utf-8');
  if (text === undefined) throw damaged('a mail');
  return { text };
}
