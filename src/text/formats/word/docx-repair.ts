import { child, childrenOf, descendants, parentOf, textOf, type XmlElement, XmlPart } from '../xml.js';
import { repairDrawing } from './docx-drawing.js';
import type { NumberedStyles } from './docx-lists.js';
import { isOn, type Looks, SIGNS_OF_LOOK, settingOf } from './docx-looks.js';
import { paragraph, text } from './docx-markup.js';
import { hasTableToRepair, repairTable } from './docx-tables.js';
import { NO_WORDS } from './list-labels.js';
import { checkBox, PLACEHOLDER, unseen } from './marks.js';
import { MERGED } from './merged-cells.js';
import { asSeen, symbol } from './symbols.js';

export interface Context {
  readonly looks: Looks;
  readonly numberedStyles: NumberedStyles;
  /** The note for each comment, by its id. */
  readonly comments: Map<string, string>;
  /** The XML of the part that an id names. Each is given once, so that repeating an id multiplies no work. */
  readonly takeRelated: (id: string | undefined) => string;
}

const SIGNS_OF_LOSS =
  /<w:(?:noBreakHyphen|sym|ffData|commentReference|altChunk|drawing|pict|object|del|moveFrom|cellDel|ruby|sdt|customXml|dstrike|subDoc)\b/;

/** Rewrites what anydoc would lose or misread in a part as plain runs of text. */
export function repairPart(xml: string, context: Context): string {
  if (!needsRepair(xml, context)) return xml;
  const part = new XmlPart(xml);
  for (const element of part.elements) {
    const { name, attribs } = element;
    if (name === 'w:r') repairRun(part, element, context);
    else if (name === 'w:tbl') repairTable(part, element, context.numberedStyles);
    else if (isDeleted(element)) part.replace(element, '');
    else if (name === 'w:dstrike' && isOn(element)) part.replace(element, '<w:strike/>');
    else if (name === 'w:altChunk') part.replace(element, paragraph(chunkPlaceholder(attribs['r:id'] ?? '')));
    else if (name === 'w:subDoc') part.replace(element, `<w:r>${text(unseen('Linked document'))}</w:r>`);
    else if (name === 'w:sdt' || name === 'w:customXml') repairControl(part, element);
  }
  return part.toString();
}

function needsRepair(xml: string, { looks, numberedStyles }: Context): boolean {
  if (SIGNS_OF_LOSS.test(xml) || SIGNS_OF_LOOK.test(xml)) return true;
  return looks.areUsedIn(xml) || hasTableToRepair(xml, numberedStyles);
}

/** In hexadecimal, which Markdown leaves alone. */
function chunkPlaceholder(id: string): string {
  return PLACEHOLDER + Buffer.from(id).toString('hex') + PLACEHOLDER;
}

/** anydoc drops deleted words, but keeps the empty row or numbered paragraph that held them. */
function isDeleted(element: XmlElement): boolean {
  if (element.name === 'w:del' || element.name === 'w:moveFrom') return element.children.length > 0;
  if (element.name === 'w:tr') return child(element, 'w:trPr', 'w:del') !== undefined;
  if (element.name !== 'w:p') return false;
  const mark = child(element, 'w:pPr', 'w:rPr');
  if (!child(mark, 'w:del') && !child(mark, 'w:moveFrom')) return false;
  return childrenOf(element).every(({ name }) =>
    /^w:(?:pPr|del|moveFrom|bookmark|proofErr|comment)/.test(name),
  );
}

function repairControl(part: XmlPart, control: XmlElement): void {
  const content = child(control, 'w:sdtContent');
  // Rows inside a control, as in a form's repeating section, would be skipped.
  if (child(content ?? control, 'w:tr')) {
    part.replaceTags(control, '', '');
    if (content) part.replaceTags(content, '', '');
  }
  const box = child(control, 'w:sdtPr', 'w14:checkbox');
  if (!box || !content) return;
  const [shown] = descendants(content, 'w:t', 'w:sym');
  const state = child(box, 'w14:checked');
  const isTicked = state !== undefined && !/^(?:0|false)$/.test(state.attribs['w14:val'] ?? '');
  if (shown && textOf(shown).length <= 2) part.replace(shown, text(checkBox(isTicked)));
  if (!shown && parentOf(control)?.name === 'w:p')
    part.replace(control, `<w:r>${text(checkBox(isTicked))}</w:r>`);
}

function repairRun(part: XmlPart, run: XmlElement, { looks, comments, takeRelated }: Context): void {
  const look = looks.of(run);
  for (const element of childrenOf(run)) {
    const { name, attribs } = element;
    if (name === 'w:commentReference') {
      const id = attribs['w:id'] ?? '';
      part.replace(element, text(comments.get(id) ?? ''));
      comments.delete(id);
    } else if (look.hidden) {
      if (!/^w:(?:rPr|fldChar|instrText)$/.test(name)) part.replace(element, '');
    } else if (name === 'w:t') {
      const seen = asSeen(textOf(element), look);
      if (seen !== textOf(element)) part.replace(element, text(seen));
    } else if (name === 'w:noBreakHyphen') {
      part.replace(element, text(asSeen('-', { ...look, font: undefined })));
    } else if (name === 'w:sym') {
      const drawn = symbol(attribs['w:font'], Number.parseInt(attribs['w:char'] ?? '', 16));
      part.replace(element, text(asSeen(drawn, { ...look, font: undefined })));
    } else if (name === 'w:fldChar') {
      const value = formValue(child(element, 'w:ffData'));
      if (value) part.insertBefore(element, text(value));
    } else if (name === 'w:ruby') {
      part.replace(
        element,
        text(`${textOf(child(element, 'w:rubyBase'))}(${textOf(child(element, 'w:rt'))})`),
      );
    } else {
      const choices = name === 'mc:AlternateContent' ? childrenOf(element).flatMap(childrenOf) : [element];
      for (const each of choices)
        if (/^w:(?:drawing|pict|object)$/.test(each.name)) repairDrawing(part, each, takeRelated);
    }
  }
}

/** A check box or drop-down list keeps its state in its settings, not in the text. */
function formValue(field: XmlElement | undefined): string | undefined {
  const box = child(field, 'w:checkBox');
  if (box) return checkBox(isOn(child(box, 'w:checked') ?? child(box, 'w:default')));
  const list = child(field, 'w:ddList');
  const chosen = Number(settingOf(list, 'w:result') ?? settingOf(list, 'w:default') ?? 0);
  return settingOf(childrenOf(list).filter(({ name }) => name === 'w:listEntry')[chosen]);
}

/** The words in an element of a repaired part. */
export function wordsIn(element: XmlElement): string {
  if (element.name === 'w:t' || element.name === 'm:t') {
    // These marks mean something only in a table that is written as one.
    return textOf(element).replace(MERGED, '').replace(NO_WORDS, '');
  }
  if (element.name === 'mc:Fallback') return '';
  const words = childrenOf(element).map(wordsIn).join('');
  return /^w:(?:p|p?tab|br|cr)$/.test(element.name) ? ` ${words} ` : words;
}
