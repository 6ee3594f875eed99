import type { Font } from './fonts.js';

const MAX_COLUMNS = 16_384;

/** Follows the tags of an OpenDocument spreadsheet, to know the font of the text at hand. */
export class Styles {
  readonly #fonts = new Map<string | undefined, Font>();
  readonly #hiddenSheets = new Set<string | undefined>();
  #defining: string | undefined;
  #columnStyles: (string | undefined)[] = [];
  #column = 0;
  #cellFont: Font = {};
  #spanFont: Font | undefined;

  get font(): Font {
    return this.#spanFont ?? this.#cellFont;
  }

  hidesSheet(style: string | undefined): boolean {
    return this.#hiddenSheets.has(style);
  }

  open(name: string, attributes: Record<string, string>): void {
    const repeats = Number(attributes['table:number-columns-repeated'] ?? 1);
    if (name === 'style:style') this.#defining = attributes['style:name'];
    else if (name === 'style:text-properties') this.#fonts.set(this.#defining, fontOf(attributes));
    else if (attributes['table:display'] === 'false') this.#hiddenSheets.add(this.#defining);
    else if (name === 'table:table') this.#columnStyles = [];
    else if (name === 'table:table-row') this.#column = 0;
    else if (name === 'office:annotation') this.#spanFont = {};
    else if (name === 'text:span') this.#spanFont = this.#fonts.get(attributes['text:style-name']);
    else if (name === 'table:table-column') {
      const end = Math.min(this.#columnStyles.length + repeats, MAX_COLUMNS);
      while (this.#columnStyles.length < end)
        this.#columnStyles.push(attributes['table:default-cell-style-name']);
    } else if (name.endsWith('table-cell')) {
      this.#cellFont =
        this.#fonts.get(attributes['table:style-name'] ?? this.#columnStyles[this.#column]) ?? {};
      this.#column += repeats;
    }
  }

  close(name: string): void {
    if (name === 'text:span' || name === 'office:annotation') this.#spanFont = undefined;
  }
}

function fontOf(properties: Record<string, string>): Font {
  // A second font of one family is named like Symbol1.
  const name = properties['style:font-name']?.replace(/(?<=[a-z])\d$/, '');
  return {
    name: properties['fo:font-family']?.replaceAll("'", '') ?? name,
    isStruck: (properties['style:text-line-through-style'] ?? 'none') !== 'none',
    isRaised: /^(super|[1-9])/.test(properties['style:text-position'] ?? ''),
  };
}
