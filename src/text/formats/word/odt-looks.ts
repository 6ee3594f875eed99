import { child, parentOf, type XmlElement, type XmlPart } from '../xml.js';
import { LOWERED, type Look, RAISED } from './marks.js';

const MAX_STYLE_CHAIN = 20;
/** In percent of the font's height. Text is often nudged by less, to line it up. */
const MIN_SHIFT = 15;

/** Tells how the text in an element looks, from its style and those of the elements around it. */
export class Looks {
  readonly #styles = new Map<string, XmlElement>();
  readonly #fonts = new Map<string | undefined, string | undefined>();
  readonly #byElement = new Map<XmlElement, Look>();

  /** A style in a later part replaces one of the same name in an earlier part. */
  constructor(...parts: XmlPart[]) {
    for (const element of parts.flatMap(({ elements }) => elements)) {
      const { name, attribs } = element;
      if (name === 'style:style')
        this.#styles.set(`${attribs['style:family']} ${attribs['style:name']}`, element);
      if (name === 'style:font-face') this.#fonts.set(attribs['style:name'], attribs['svg:font-family']);
    }
  }

  of(element: XmlElement | undefined): Look {
    if (!element) return {};
    const known = this.#byElement.get(element);
    if (known) return known;
    const style = element.attribs['text:style-name'];
    const isParagraph = element.name === 'text:p' || element.name === 'text:h';
    const around = isParagraph ? {} : this.of(parentOf(element));
    const look = style
      ? { ...around, ...this.#ofStyle(isParagraph ? 'paragraph' : 'text', style, 0) }
      : around;
    this.#byElement.set(element, look);
    return look;
  }

  #ofStyle(family: string, name: string | undefined, depth: number): Look {
    const style = this.#styles.get(`${family} ${name}`);
    if (!style || depth > MAX_STYLE_CHAIN) return {};
    const look = this.#ofStyle(family, style.attribs['style:parent-style-name'], depth + 1);
    const properties = child(style, 'style:text-properties')?.attribs ?? {};
    const fontName = properties['style:font-name'];
    const font = properties['fo:font-family'] ?? this.#fonts.get(fontName) ?? fontName;
    if (font) look.font = font.replaceAll("'", '');
    if (properties['text:display']) look.hidden = properties['text:display'] === 'none';
    if (properties['style:text-position']) look.shift = shiftOf(properties['style:text-position']);
    return look;
  }
}

function shiftOf(position: string): NonNullable<Look['shift']> {
  const percent = Number.parseFloat(position);
  if (position.startsWith('super') || percent >= MIN_SHIFT) return RAISED;
  return position.startsWith('sub') || percent <= -MIN_SHIFT ? LOWERED : '';
}
