import { oneLine } from '../../../support/format.js';
import { finishLabels } from './list-labels.js';
import { fillMergedCells } from './merged-cells.js';

// anydoc escapes brackets and knows nothing of superscripts. So repairs put marks into its input, which it passes
// on as text, and `finish` turns them into Markdown. They are code points that Unicode reserves for such private use.

export const NOTE_START = '\ufdd0';
export const NOTE_END = '\ufdd1';
export const RAISED = '\ufdd2';
export const LOWERED = '\ufdd3';
export const SHIFT_END = '\ufdd4';
/** Stands on both sides of something that a converter takes out of the Markdown again. */
export const PLACEHOLDER = '\ufdd5';

/** How a stretch of text is formatted, as far as that changes what it says. */
export interface Look {
  hidden?: boolean;
  shift?: typeof RAISED | typeof LOWERED | '';
  font?: string | undefined;
}

/** A header or footer, or other text that has no one place in the body. */
export interface Aside {
  readonly label: string;
  readonly text: string;
}

export function note(text: string): string {
  return NOTE_START + oneLine(text) + NOTE_END;
}

/** The note for something that is not text, such as a picture. */
export function unseen(what: string, description = ''): string {
  const words = oneLine(description).replace(/\.$/, '');
  return note(`${what}${words ? `: ${words}` : ''}. Open the file to see it.`);
}

/** `program` is the name under which Windows knows the program that made the object. */
export function embeddedObject(program = ''): string {
  return /^Equation|Math/.test(program) ? unseen('Equation') : unseen('Embedded object', program);
}

export function comment(author: string | undefined, text: string): string {
  return ` ${note(`Comment${author ? ` by ${author}` : ''}: ${text}`)}`;
}

export function checkBox(isTicked: boolean): string {
  return isTicked ? '☒' : '☐';
}

const PAGE_NUMBER_ONLY =
  /^[\s\-–—|/]*(?:page\b)?[\s\-–—|/]*(?:\d{1,3}\b(?:\s*(?:of|\/)\s*\d{1,4})?[\s\-–—|]*)?$/i;
export const FLOATING_OBJECT = unseen('Floating picture, shape or text box');
const UNDESCRIBED_PICTURE = unseen('Picture');

/** anydoc writes one when it is unsure that a table's first row is a header. That row serves a reader better. */
const EMPTY_HEADER_ROW = /^\|(?: {2}\|)+\n(\|(?: --- \|)+\n)(\|.*\n)/gm;

const SYMBOL_AS_BULLET = /^( *- )[\uf020-\uf0ff] /gm;

/** The final text. Asides go last, so that a document still begins with its title. */
export function finish(markdown: string, asides: readonly Aside[] = []): string {
  const lines = new Set<string>();
  for (const { label, text } of asides) {
    // A logo or a page number in the margin tells a reader nothing.
    const words = oneLine(text.replaceAll(UNDESCRIBED_PICTURE, ' ').replaceAll(FLOATING_OBJECT, ' '));
    const isPageNumber = label !== 'Text box' && words.length < 30 && PAGE_NUMBER_ONLY.test(words);
    if (words !== '' && !isPageNumber) lines.add(note(`${label}: ${words}`));
  }
  const text = lines.size === 0 ? markdown : `${[markdown.trimEnd(), ...lines].join('\n\n').trimStart()}\n`;
  return fillMergedCells(finishLabels(writeShifts(text)))
    .replace(EMPTY_HEADER_ROW, '$2$1')
    .replace(SYMBOL_AS_BULLET, '$1')
    .replace(/[\uf020-\uf0ff]/g, '[unknown symbol]')
    .replace(/\ufdd1(?=[(\p{L}\p{N}])/gu, `${NOTE_END} `)
    .replaceAll(NOTE_START, '[')
    .replace(/ ?\ufdd1/g, ']')
    .replace(/[\ufdd2-\ufdd5]/g, '');
}

/** Programs cut a superscript into several runs, which are joined again here. */
const SHIFTED = /([\ufdd2\ufdd3])((?:[^\ufdd2-\ufdd4\n]|\ufdd4\1){0,200})\ufdd4/g;
const ORDINAL_ENDING = /^(?:st|nd|rd|th|e|er|re|ère|ème|nde|o|a|º|ª|[®™©°*†‡])$/i;

/** Writes 10^6 and 101_2. Where nothing can be misread, as in 1st and H2O, the text stays searchable as it is. */
function writeShifts(text: string): string {
  return text.replace(SHIFTED, (match: string, shift: string, marked: string, at: number) => {
    const content = marked.replace(/[\ufdd2-\ufdd4]/g, '');
    const words = content.replace(/[*~\\]/g, '').trim();
    const followsDigit = /\d[*~]*$/.test(text.slice(Math.max(0, at - 4), at).replaceAll(SHIFT_END, ''));
    const hasDigit = /\d/.test(words) && words.length <= 20;
    const isExponent = hasDigit || (followsDigit && words !== '' && !ORDINAL_ENDING.test(words));
    if (shift === RAISED ? !isExponent : !(followsDigit && hasDigit)) return content;
    const space = content.endsWith(' ') ? ' ' : '';
    const meetsDigit = !space && /^[*~]*\d/.test(text.slice(at + match.length, at + match.length + 4));
    const needsBrackets = meetsDigit || /.[\s+/=]/.test(words);
    const sign = shift === RAISED ? '^' : '_';
    return sign + (needsBrackets ? `(${content.trim()})` : content.trim()) + space;
  });
}
