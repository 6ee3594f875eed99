import type { DocumentText } from '../document-text.js';
import { convert as convertText } from './eml.js';
import type { Source } from './format.js';
import { isCompoundFile } from './mail/attachment.js';
import { renderMail } from './mail/render.js';

export async function convert(source: Source): Promise<DocumentText> {
  if (!isCompoundFile(source.bytes)) return convertText(source);
  const { readOutlookMail } = await import('./mail/outlook.js');
  return { text: await renderMail(await readOutlookMail(source.bytes)) };
}
