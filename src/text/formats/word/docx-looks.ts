import { child, childrenOf, parentOf, type XmlElement, XmlPart } from '../xml.js';
import { LOWERED, type Look, RAISED } from './marks.js';

/** Markup that may give text a `Look`. */
export const SIGNS_OF_LOOK = /<w:(?:vanish|vertAlign|position)\b|"(?:Symbol|W(?:ing|eb)dings)/i;
export const MAX_STYLE_CHAIN = 20;
/** In half points. Text is often nudged by less, to line it up. */
const MIN_RAISE = 6;

export function settingOf(element: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attribs['w:val'];
}

/** A switch is on when it is present, unless its value says otherwise. */
export function isOn(element: XmlElement | undefined): boolean {
  return element !== undefined && !/^(?:0|false|off)$/.test(element.attribs['w:val'] ?? '');
}

/** Tells how each run looks, from its own properties and its styles. */
export class Looks {
  readonly #xml: string;
  #styles: Map<string | undefined, XmlElement> | undefined;
  readonly #byStyle = new Map<string, Look>();
  /** Weak, so that a part's tree is freed before anydoc runs, which is very slow beside a large heap. */
  readonly #byParagraph = new WeakMap<XmlElement, Look>();

  constructor(stylesXml: string) {
    this.#xml = SIGNS_OF_LOOK.test(stylesXml) ? stylesXml : '';
  }

  /** Whether a part uses a style that changes what its text says. */
  areUsedIn(xml: string): boolean {
    for (const [, id] of xml.matchAll(/<w:[rp]Style w:val="([^"<]*)"/g)) {
      const { hidden, shift, font = '' } = this.#ofStyle(id);
      if (hidden || shift || SIGNS_OF_LOOK.test(`"${font}`)) return true;
    }
    return false;
  }

  of(run: XmlElement): Look {
    const own = child(run, 'w:rPr');
    return { ...this.#ofParagraphAround(run), ...this.#ofStyle(settingOf(own, 'w:rStyle')), ...lookOf(own) };
  }

  #ofParagraphAround(run: XmlElement): Look {
    let paragraph = parentOf(run);
    while (paragraph && paragraph.name !== 'w:p') paragraph = parentOf(paragraph);
    if (!paragraph) return {};
    const look = this.#byParagraph.get(paragraph) ?? this.#ofStyle(settingOf(paragraph, 'w:pPr', 'w:pStyle'));
    this.#byParagraph.set(paragraph, look);
    return look;
  }

  #ofStyle(id: string | undefined, depth = 0): Look {
    if (id === undefined || depth > MAX_STYLE_CHAIN) return {};
    const known = this.#byStyle.get(id);
    if (known) return known;
    this.#styles ??= new Map(
      new XmlPart(this.#xml).named('w:style').map((each) => [each.attribs['w:styleId'], each]),
    );
    const style = this.#styles.get(id);
    const look = {
      ...this.#ofStyle(settingOf(style, 'w:basedOn'), depth + 1),
      ...lookOf(child(style, 'w:rPr')),
    };
    this.#byStyle.set(id, look);
    return look;
  }
}

function lookOf(properties: XmlElement | undefined): Look {
  const look: Look = {};
  for (const property of childrenOf(properties)) {
    const { name, attribs } = property;
    const value = attribs['w:val'];
    const font = attribs['w:ascii'] ?? attribs['w:hAnsi'] ?? attribs['w:asciiTheme'];
    if (name === 'w:vanish') look.hidden = isOn(property);
    if (name === 'w:rFonts' && font) look.font = font;
    if (name === 'w:position' && Number(value) >= MIN_RAISE) look.shift = RAISED;
    if (name === 'w:vertAlign' && value === 'baseline') look.shift ??= '';
    if (name === 'w:vertAlign' && value === 'superscript') look.shift = RAISED;
    if (name === 'w:vertAlign' && value === 'subscript') look.shift = LOWERED;
  }
  return look;
}
