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

/** A heading as it reads once rendered. Inside code spans, brackets and stars are the text itself. */
export function plainHeading(source: string): string {
  const plain = source
    .slice(0, 5 * MAX_HEADING)
    .replace(/!?\[([^\]]*)\]\([^)]*\)|\s*\{#[^}]*\}$/g, '$1')
    .replace(
      /`+([^`]*)`+|\\([^\w\s]|_)|<\/?(?:a|b|i|em|br|img|span|code|strong|su[bp])\b[^>]*>|\*\*|(?<!\S)\*(?=\w)|(?<=\w)\*(?!\S)/g,
      '$1$2',
    );
  return clip(markdown.utils.unescapeAll(plain).replace(/\s+/g, ' ').trim(), MAX_HEADING);
}
