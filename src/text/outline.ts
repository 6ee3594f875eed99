import MarkdownIt from 'markdown-it';
import { clip } from '../support/format.js';
import { fileTypeOf } from './file-types.js';
import { type FrontMatter, NO_FRONT_MATTER, readFrontMatter } from './front-matter.js';
import { Lines } from './lines.js';

export interface Heading {
  readonly level: number;
  readonly text: string;
  /** The headings above it, outermost first, and then itself. */
  readonly trail: readonly string[];
  readonly start: number;
  /** Where the heading's own line or lines end. */
  readonly bodyStart: number;
  /** Where its section ends, subsections included. */
  end: number;
}

export interface Outline {
  readonly title: string | undefined;
  readonly frontMatter: FrontMatter;
  readonly headings: readonly Heading[];
  readonly lines: Lines;
}

const MAX_HEADING = 200;

const USUAL_TAG = /^<\/?(a|b|i|em|br|img|span|code|strong|su[bp])\b/i;

const inline = new MarkdownIt('commonmark');
// Inline rules are most of the parser's time, and only headings need them.
const markdown = new MarkdownIt('commonmark');
markdown.core.ruler.enableOnly(['normalize', 'block']);

export function outlineOf(id: string, text: string): Outline {
  const lines = new Lines(text);
  if (!fileTypeOf(id).isMarkdown)
    return { title: undefined, frontMatter: NO_FRONT_MATTER, headings: [], lines };

  const frontMatter = readFrontMatter(text);
  const [firstLine] = lines.covering(frontMatter.end, frontMatter.end);
  const tokens = markdown.parse(text.slice(frontMatter.end), {});
  const headings: Heading[] = [];
  const open: Heading[] = [];
  for (const [index, { type, level: nesting, tag, map }] of tokens.entries()) {
    if (type !== 'heading_open' || nesting > 0 || !map) continue;
    const name = plainHeading(tokens[index + 1]?.content ?? '');
    if (name === '') continue;
    const level = Number(tag.slice(1));
    const start = lines.startOf(firstLine + map[0]);
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.end = start;
      open.pop();
    }
    const trail = [...(open.at(-1)?.trail ?? []), name];
    const heading = {
      level,
      text: name,
      trail,
      start,
      bodyStart: lines.startOf(firstLine + map[1]),
      end: text.length,
    };
    headings.push(heading);
    open.push(heading);
  }
  const title = frontMatter.title ?? headings[0]?.text;
  return { title: title && clip(title, MAX_HEADING), frontMatter, headings, lines };
}

/** A heading as it reads once rendered. */
export function plainHeading(source: string): string {
  let plain = source.slice(0, 5 * MAX_HEADING).replace(/\{#[^}]*\}$/, '');
  if (/[*`[<&\\]|\b_/.test(plain)) {
    const tokens = inline.parseInline(plain, {})[0]?.children ?? [];
    // `vector<T>` parses as HTML too, so only the usual tags are dropped.
    const shown = tokens.filter(({ type, content }) => type !== 'html_inline' || !USUAL_TAG.test(content));
    plain = shown.map(({ type, content }) => (type.endsWith('break') ? ' ' : content)).join('');
  }
  return clip(plain.replace(/\s+/g, ' ').trim(), MAX_HEADING);
}
