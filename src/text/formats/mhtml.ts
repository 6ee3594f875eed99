import { decode } from '../decode.js';
import type { DocumentText } from '../document-text.js';
import { damaged, type Source } from './format.js';
import { readHtml, withTitle } from './html/markdown.js';
import { bodyOf } from './mail/mail.js';
import { looksLikeMime, mailOf, parseMime } from './mail/mime.js';

/** A saved page is stored like a mail. Its other parts are its frames, which follow it, and its pictures and styles. */
export async function convert({ bytes, extension }: Source): Promise<DocumentText> {
  if (!looksLikeMime(bytes)) {
    const html = decode(bytes, 'utf-8');
    if (html === undefined) throw damaged('a saved web page');
    const { markdown, title } = readHtml(html);
    return { text: withTitle(markdown, title) };
  }
  const message = await parseMime(bytes);
  const { html, text, subject = '', to } = message.email;
  // A real mail with pictures has the same signature.
  if (to || extension === 'msg') {
    const { renderMail } = await import('./mail/render.js');
    return { text: await renderMail(await mailOf(message)) };
  }
  const page = readHtml(html ?? '');
  const body = page.markdown || (await bodyOf(text, undefined));
  const whole = [body, message.cutNote].filter(Boolean).join('\n\n');
  return { text: withTitle(whole, page.title || subject.replace(/\s+/g, ' ')) };
}
