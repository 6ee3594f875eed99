import { posix } from 'node:path';
import { asBuffer } from '../../../support/bytes.js';
import type { Parts } from '../archive.js';
import {
  child,
  childrenOf,
  decodeXml,
  descendants,
  escapeXml,
  parentOf,
  textOf,
  type XmlElement,
  type XmlNode,
  type XmlPart,
} from '../xml.js';
import { checkBox, comment, embeddedObject, unseen } from './marks.js';
import type { Looks } from './odt-looks.js';
import { repairTable } from './odt-tables.js';
import { asSeen } from './symbols.js';

const SHAPE = /^draw:(?:custom-shape|rect|ellipse|circle|polygon|path|caption|line|connector)$/;
const HOLDS_BLOCKS = /^(?:office:text|text:section|table:table-cell|draw:text-box)$/;

/** Rewrites what anydoc would lose or misread in an OpenDocument text. */
export class Repairer {
  readonly #part: XmlPart;
  readonly #looks: Looks;
  readonly #parts: Parts;
  readonly #controls = new Map<string | undefined, XmlElement>();
  readonly #chartsShown = new Set<string>();

  constructor(part: XmlPart, looks: Looks, parts: Parts) {
    this.#part = part;
    this.#looks = looks;
    this.#parts = parts;
    for (const element of part.elements) {
      if (element.name.startsWith('form:'))
        this.#controls.set(element.attribs['form:id'] ?? element.attribs['xml:id'], element);
    }
  }

  repair(element: XmlElement): void {
    const replacement = this.#textInPlaceOf(element);
    const isAmongBlocks = HOLDS_BLOCKS.test(parentOf(element)?.name ?? '');
    // anydoc sees a drawing only inside a paragraph, but one that is anchored to the page stands outside.
    const needsParagraph = isAmongBlocks && element.name.startsWith('draw:');
    if (needsParagraph) this.#part.insertBefore(element, '<text:p>');
    if (replacement === undefined) this.#repairInside(element);
    else this.#part.replace(element, escapeXml(replacement) + this.#chartData(element));
    if (needsParagraph) this.#part.insertAfter(element, '</text:p>');
  }

  /** The words that a reader sees in a node. */
  wordsIn(node: XmlNode): string {
    if (!('attribs' in node)) return asSeen(textOf(node), this.#looks.of(parentOf(node)));
    const words = this.#textInPlaceOf(node) ?? node.children.map((each) => this.wordsIn(each)).join('');
    return /^text:(?:p|h|s|tab|line-break)$/.test(node.name) ? ` ${words} ` : words;
  }

  #repairInside(element: XmlElement): void {
    if (SHAPE.test(element.name) && textOf(element).trim() !== '') {
      this.#part.replaceTags(element, '<draw:frame><draw:text-box>', '</draw:text-box></draw:frame>');
    }
    // anydoc skips these with all that they hold.
    if (/^text:(?:table-index|object-index|user-index|numbered-paragraph)$/.test(element.name)) {
      this.#part.replaceTags(element, '<text:section>', '</text:section>');
    }
    if (element.name === 'table:table') repairTable(this.#part, element);
    const look = this.#looks.of(element);
    for (const node of element.children) {
      if ('attribs' in node) {
        this.repair(node);
        continue;
      }
      const seen = asSeen(textOf(node), look);
      if (seen !== textOf(node)) this.#part.replace(node, escapeXml(seen));
    }
  }

  #textInPlaceOf(element: XmlElement): string | undefined {
    const { name, attribs } = element;
    if (name === 'text:tracked-changes' || (name === 'text:section' && attribs['text:display'] === 'none'))
      return '';
    if (name === 'text:hidden-text' && attribs['text:is-hidden'] === 'true') return '';
    if (name === 'text:p' && child(element, 'text:hidden-paragraph')?.attribs['text:is-hidden'] === 'true')
      return '';
    if (name === 'text:ruby-text') return `(${textOf(element)})`;
    if (name === 'field:fieldmark') return fieldValue(element);
    if (name === 'draw:control') return controlValue(this.#controls.get(attribs['draw:control']));
    if (name === 'draw:frame') return this.#frameNote(element);
    if (name !== 'office:annotation') return undefined;
    const paragraphs = childrenOf(element).filter((each) => each.name.startsWith('text:'));
    return comment(
      textOf(child(element, 'dc:creator')),
      paragraphs.map((each) => this.wordsIn(each)).join(''),
    );
  }

  #frameNote(frame: XmlElement): string | undefined {
    if (child(frame, 'draw:text-box') || child(frame, 'table:table')) return undefined;
    const description = textOf(child(frame, 'svg:desc') ?? child(frame, 'svg:title'));
    if (!child(frame, 'draw:object') && !child(frame, 'draw:object-ole')) {
      return unseen(child(frame, 'draw:image') ? 'Picture' : 'Embedded object', description);
    }
    const start = decodeXml(this.#parts[objectPath(frame)]?.subarray(0, 8192));
    // anydoc writes equations as TeX.
    if (/<(?:math:)?math\b/.test(start) || descendants(frame, 'math', 'math:math').length > 0)
      return undefined;
    return start.includes('<office:chart') || this.#isChart(frame)
      ? unseen('Chart', description)
      : embeddedObject(description);
  }

  #isChart(frame: XmlElement): boolean {
    const bytes = this.#parts[objectPath(frame)];
    return bytes !== undefined && asBuffer(bytes).includes('<office:chart');
  }

  /** A chart keeps its data as an ordinary table, which is put in a text box. */
  #chartData(frame: XmlElement): string {
    if (frame.name !== 'draw:frame' || this.#chartsShown.has(objectPath(frame)) || !this.#isChart(frame))
      return '';
    this.#chartsShown.add(objectPath(frame));
    const xml = decodeXml(this.#parts[objectPath(frame)]);
    const start = xml.indexOf('<table:table ');
    const end = xml.lastIndexOf('</table:table>');
    if (start < 0 || end < start) return '';
    // A cell may also hold a hidden note of where its value came from.
    const table = xml
      .slice(start, end)
      .replace(/<svg:desc>[^<]*<\/svg:desc>/g, '')
      .replaceAll('>NaN<', '><');
    return `<draw:frame><draw:text-box>${table}</table:table></draw:text-box></draw:frame>`;
  }
}

function objectPath(frame: XmlElement): string {
  return posix.join(child(frame, 'draw:object')?.attribs['xlink:href'] ?? 'none', 'content.xml');
}

/** A check box or drop-down list in Word's manner. */
function fieldValue(field: XmlElement): string | undefined {
  const values = (name: string): (string | undefined)[] =>
    childrenOf(field)
      .filter(({ attribs }) => attribs['field:name'] === name)
      .map(({ attribs }) => attribs['field:value']);
  const type = field.attribs['field:type'] ?? '';
  if (type.endsWith('FORMCHECKBOX')) return checkBox(values('Checkbox_Checked')[0] === 'true');
  return values('Dropdown_ListEntry')[Number(values('Dropdown_Selected')[0] ?? 0)];
}

function controlValue(control: XmlElement | undefined): string {
  if (!control) return unseen('Form control');
  const { name, attribs } = control;
  const label = attribs['form:label'] ?? '';
  if (name === 'form:checkbox') return `${checkBox(attribs['form:current-state'] === 'checked')} ${label} `;
  if (name === 'form:radio') return `${checkBox(attribs['form:current-selected'] === 'true')} ${label} `;
  const chosen = childrenOf(control).filter((option) => option.attribs['form:current-selected'] === 'true');
  const options = chosen.map((option) => option.attribs['form:label']).join(', ');
  return ` ${options || (attribs['form:current-value'] ?? attribs['form:value'] ?? label)} `;
}
