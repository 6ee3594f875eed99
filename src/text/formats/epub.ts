import { isUtf8 } from 'node:buffer';
import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import { pack } from './archive.js';
import type { Source } from './format.js';
import { checkBox, finish, LOWERED, RAISED, SHIFT_END, unseen } from './word/marks.js';
import { unpackText } from './word/package.js';
import { child, decodeXml, escapeXml, textOf, XmlPart } from './xml.js';

const SIGNS_OF_LOSS = /<(?:su[pb]|img|svg|input|video|audio)\b|\shidden=/;

export function convert({ bytes }: Source): DocumentText {
  const parts = unpackText(bytes, 'an EPUB book');
  for (const [path, part] of Object.entries(parts)) {
    if (!/\.(?:x?html?|xml)$/i.test(path) || !isUtf8(part)) continue;
    const xml = decodeXml(part);
    if (SIGNS_OF_LOSS.test(xml)) parts[path] = Buffer.from(repairChapter(xml));
  }
  return { text: finish(anydocMarkdown({ bytes: pack(parts), extension: 'epub' })) };
}

function repairChapter(xml: string): string {
  const part = new XmlPart(xml);
  for (const element of part.elements) {
    const { name, attribs } = element;
    const put = (text: string): void => part.replace(element, escapeXml(text));
    // A raised link is the number of a footnote, and reads well as a link.
    const isShifted = (name === 'sup' || name === 'sub') && !child(element, 'a');
    if ('hidden' in attribs) put('');
    else if (isShifted) part.replaceTags(element, name === 'sup' ? RAISED : LOWERED, SHIFT_END);
    else if (name === 'img') put(attribs.role === 'presentation' ? '' : unseen('Picture', attribs.alt));
    else if (name === 'svg') put(unseen('Picture', textOf(element)));
    else if (name === 'video' || name === 'audio') put(unseen('Recording', attribs.title));
    else if (name === 'input' && attribs.type === 'checkbox') put(checkBox('checked' in attribs));
  }
  return part.toString();
}
