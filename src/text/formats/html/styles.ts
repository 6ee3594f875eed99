import { codePoint } from 'dingbat-to-unicode';
import { type Element, findAll, textOf } from './tree.js';

/** The styles that change what a text means. */
export interface Style {
  readonly isStruck: boolean;
  readonly isHidden: boolean;
  readonly isBlock: boolean;
  readonly script: 'sup' | 'sub' | undefined;
  /** Set, though perhaps to nothing, when the element names a font. */
  readonly font: { readonly symbolFont: string | undefined } | undefined;
}

const NO_STYLE: Style = {
  isStruck: false,
  isHidden: false,
  isBlock: false,
  script: undefined,
  font: undefined,
};
const STYLED_TAG = /^(?:s|del|strike|su[bp])$/;
const TELLING_RULE = /line-through|vertical-align\s*:\s*su|symbol|wingdings|webdings/i;
const CLASS_SELECTOR = /^\w*\.([\w-]+)$/;
const SYMBOL_FONT = /^[\s"']*(symbol|webdings|wingdings(?: [23])?)\s*(?:["',]|$)/;
const MAX_RULE_LENGTH = 2000;

/** The page's rules for single classes, which is how word processors export their formatting. */
export function readClassStyles(root: Element): Map<string, string> {
  const styles = new Map<string, string>();
  const css = findAll(root, /^style$/)
    .map(textOf)
    .join('\n');
  for (const rule of css.replace(/<!--|-->|\/\*[^*]*\*\//g, '').split('}')) {
    const [selectors = '', declarations = ''] = rule.split('{');
    if (!TELLING_RULE.test(declarations)) continue;
    for (const selector of selectors.split(',')) {
      const name = CLASS_SELECTOR.exec(selector.trim())?.[1];
      if (name) styles.set(name, declarations.slice(0, MAX_RULE_LENGTH));
    }
  }
  return styles;
}

export function styleOf({ name, attributes }: Element, classStyles: ReadonlyMap<string, string>): Style {
  const isPlain = !(attributes.style || attributes.face || (attributes.class && classStyles.size > 0));
  if (isPlain && !STYLED_TAG.test(name) && !('hidden' in attributes)) return NO_STYLE;

  const own = attributes.style?.toLowerCase() ?? '';
  const classes = classStyles.size > 0 ? (attributes.class?.split(/\s+/) ?? []) : [];
  const css = [own, ...classes.map((className) => classStyles.get(className) ?? '')].join(';').toLowerCase();
  const font = /(?<![\w-])font-family\s*:([^;]*)/.exec(css)?.[1] ?? attributes.face?.toLowerCase();
  const isRaised = name === 'sup' || /vertical-align\s*:\s*super/.test(css);
  const isLowered = name === 'sub' || /vertical-align\s*:\s*sub/.test(css);
  return {
    isStruck: /^(?:s|del|strike)$/.test(name) || /:[\w ]{0,30}line-through/.test(css),
    isHidden: 'hidden' in attributes || /(?<![\w-])display\s*:\s*none/.test(own),
    isBlock: /(?<![\w-])display\s*:\s*(?:block|flex|grid|table)/.test(own),
    script: isRaised ? 'sup' : isLowered ? 'sub' : undefined,
    font: font === undefined ? undefined : { symbolFont: SYMBOL_FONT.exec(font)?.[1] },
  };
}

/** Word writes µ as an `m` in the Symbol font, and a tick as a `ü` in Wingdings. */
export function inSymbolFont(text: string, font: string): string {
  return text.replace(/[!-~\xa1-\xff\uf021-\uf0ff]/g, (character) => {
    return codePoint(font, character.charCodeAt(0) & 0xff)?.string ?? character;
  });
}
