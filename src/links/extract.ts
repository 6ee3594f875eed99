import { unescapeMarkdown } from '../support/escapes.js';
import { Lines } from '../text/lines.js';
import { proseOf } from '../text/prose.js';

export interface Link {
  /** As written, without its label: `../setup.md#install`, or `Note#Heading` for a wikilink. */
  readonly target: string;
  readonly line: number;
  readonly isWikilink: boolean;
}

/** Not the label of a link, as in `[[1]](a.md)` or `[[1]][source]`. */
const WIKILINK = /\[(?<!\\\[)\[([^[\]\r\n]{1,1000})\]\](?!\(|\[[^[])/g;
/** The end of a link's label, which may hold one image or pair of brackets. */
const INLINE_LABEL = /\[(?<!\\\[)(?:[^[\]\\]|\\.|\[[^[\]]{0,500}\]){0,1000}\]\(\s*/g;
/** In angle brackets or with balanced parentheses, and then perhaps a title or a size. */
const DESTINATION =
  /^(?:<([^<>\n]*)>|((?:\\.|[^\s()\\]|\([^\s()]*\))+))(?:\s+(?:"[^"]*"|'[^']*'|\([^)]*\)|=\d*x\d*))?\s*\)/;
const DEFINITION =
  /^[ \t>]*\[(?!\^)[^\]\r\n]{1,500}\]:[ \t]*(?:\r?\n[ \t]*)?(<[^>\r\n]+>|\S+)[ \t]*(?:["'(].*)?$/gm;
const HTML_ATTRIBUTE =
  /<(?:a|img|source|video|audio)\s[^<>]{0,1000}?(?<![\w:-])(?:href|src)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'<>{]+))/gi;
/** With a scheme or a host, or filled in by a site generator's templates. */
const NOT_A_PATH = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)|\{[{%]|\$\{|<%/i;

/** The links, images and embeds of a Markdown text, outside code and in order. Web addresses are left out. */
export function linksIn(text: string, bodyStart: number): Link[] {
  const prose = proseOf(text, bodyStart);
  const found: Array<{ offset: number; target: string; isWikilink: boolean }> = [];
  const addPath = (offset: number, target: string): void => {
    if (target !== '' && !NOT_A_PATH.test(target)) found.push({ offset, target, isWikilink: false });
  };

  // Obsidian follows wikilinks in properties too.
  for (const { index, 1: inside = '' } of (text.slice(0, bodyStart) + prose.slice(bodyStart)).matchAll(
    WIKILINK,
  )) {
    const target = wikilinkTarget(inside);
    if (target !== '') found.push({ offset: index, target, isWikilink: true });
  }
  for (const [offset, target] of inlineLinks(prose)) addPath(offset, target);
  const definitions = prose.includes(']:') ? prose.matchAll(DEFINITION) : [];
  for (const { index, 1: target = '' } of definitions) addPath(index, target.replace(/^<|>$/g, ''));
  for (const { index, 1: double, 2: single, 3: unquoted } of prose.matchAll(HTML_ATTRIBUTE))
    addPath(index, double ?? single ?? unquoted ?? '');
  if (found.length === 0) return [];

  const lines = new Lines(text);
  return found
    .sort((a, b) => a.offset - b.offset)
    .map(({ offset, target, isWikilink }) => ({
      target,
      line: lines.covering(offset, offset)[0],
      isWikilink,
    }));
}

/** What stands between the brackets, less the label. In a table, the bar before that is escaped. */
export function wikilinkTarget(inside: string): string {
  return inside.replace(/\\?\|.*/s, '').trim();
}

function inlineLinks(prose: string): Array<[offset: number, target: string]> {
  const found = new Map<number, string>();
  const label = new RegExp(INLINE_LABEL);
  for (let match = label.exec(prose); match; match = label.exec(prose)) {
    const start = label.lastIndex;
    const [, bracketed, bare] = DESTINATION.exec(prose.slice(start, start + 1000)) ?? [];
    const destination = bracketed ?? bare;
    if (destination !== undefined) found.set(start, unescapeMarkdown(destination).replaceAll('&amp;', '&'));
    // The label may hold an image, which is a link too.
    label.lastIndex = match.index + 1;
  }
  return [...found];
}
