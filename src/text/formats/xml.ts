import { DomHandler, DomUtils, Parser } from 'htmlparser2';
import { tooLarge } from './format.js';

export type XmlElement = ReturnType<typeof DomUtils.findAll>[number];
export type XmlNode = XmlElement['children'][number];

const MAX_DEPTH = 250;

/** Deep nesting would overflow the stack of whatever walks the tree. */
class ShallowHandler extends DomHandler {
  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > MAX_DEPTH)
      throw tooLarge(`its markup is nested over ${MAX_DEPTH} levels deep`);
    super.onopentag(name, attributes);
  }
}

/** An XML part and the edits to make to it. Whatever is not edited stays exactly as it was written. */
export class XmlPart {
  /** Every element, in the order of the text. Edits don't change them. */
  readonly elements: readonly XmlElement[];
  readonly #xml: string;
  readonly #edits: { start: number; end: number; xml: string }[] = [];

  constructor(xml: string) {
    const handler = new ShallowHandler(undefined, {
      xmlMode: true,
      withStartIndices: true,
      withEndIndices: true,
    });
    new Parser(handler, { xmlMode: true }).end(xml);
    this.#xml = xml;
    this.elements = DomUtils.findAll(() => true, handler.root.children);
  }

  named(name: string): XmlElement[] {
    return this.elements.filter((element) => element.name === name);
  }

  /** Edits inside the node are dropped with it. */
  replace(node: XmlNode, xml: string): void {
    this.#edits.push({ start: this.#startOf(node), end: this.#endOf(node), xml });
  }

  insertBefore(node: XmlNode, xml: string): void {
    this.#edits.push({ start: this.#startOf(node), end: this.#startOf(node), xml });
  }

  insertAfter(node: XmlNode, xml: string): void {
    this.#edits.push({ start: this.#endOf(node), end: this.#endOf(node), xml });
  }

  /** Puts other markup in place of an element's own tags, and keeps what is between them. */
  replaceTags(element: XmlElement, opening: string, closing: string): void {
    const { firstChild, lastChild } = element;
    if (!firstChild || !lastChild) return;
    this.#edits.push({ start: this.#startOf(element), end: this.#startOf(firstChild), xml: opening });
    this.#edits.push({ start: this.#endOf(lastChild), end: this.#endOf(element), xml: closing });
  }

  toString(): string {
    const isReplacement = ({ start, end }: { start: number; end: number }): number => (end > start ? 1 : 0);
    this.#edits.sort((a, b) => a.start - b.start || isReplacement(a) - isReplacement(b) || b.end - a.end);
    let result = '';
    let copiedTo = 0;
    for (const { start, end, xml } of this.#edits) {
      if (start < copiedTo) continue;
      result += this.#xml.slice(copiedTo, start) + xml;
      copiedTo = end;
    }
    return result + this.#xml.slice(copiedTo);
  }

  // The parser's offsets fall short where a closing tag has a space in it, as in `</a >`.
  #startOf(node: XmlNode): number {
    const start = node.startIndex ?? 0;
    return 'attribs' in node ? this.#xml.indexOf('<', start) : start;
  }

  #endOf(node: XmlNode): number {
    const last = node.endIndex ?? 0;
    return ('attribs' in node ? Math.max(last, this.#xml.indexOf('>', last)) : last) + 1;
  }
}

export function childrenOf(element: XmlElement | undefined): XmlElement[] {
  return element?.children.filter((node) => 'attribs' in node) ?? [];
}

export function parentOf(node: XmlNode): XmlElement | undefined {
  return node.parent && 'attribs' in node.parent ? node.parent : undefined;
}

/** Follows a path of names down from an element. */
export function child(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  let found = element;
  for (const name of path) found = childrenOf(found).find((each) => each.name === name);
  return found;
}

export function descendants(element: XmlElement, ...names: string[]): XmlElement[] {
  return DomUtils.findAll(({ name }) => names.includes(name), element.children);
}

export function textOf(node: XmlNode | undefined): string {
  return node ? DomUtils.textContent(node) : '';
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A part's text. XML is UTF-8 unless it starts with the mark of UTF-16. */
export function decodeXml(bytes: Uint8Array | undefined): string {
  if (bytes?.[0] !== 0xff && bytes?.[0] !== 0xfe) return new TextDecoder().decode(bytes);
  const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-16be').decode(bytes);
  // Its declaration would be untrue once the part is written back as UTF-8.
  return text.replace(/^<\?xml[^>]*>/, '');
}
