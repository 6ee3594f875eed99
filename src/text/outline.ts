import { clip } from '../support/format.js';
import { fileTypeOf } from './file-types.js';
import { type FrontMatter, NO_FRONT_MATTER, readFrontMatter } from './front-matter.js';
import { findHeadings, MAX_HEADING, plainHeading, type SourceHeading } from './headings.js';
import { Lines } from './lines.js';

export interface Heading extends SourceHeading {
  readonly text: string;
  /** The headings above it, outermost first, and then itself. */
  readonly trail: readonly string[];
  /** Where its section ends, subsections included. */
  end: number;
}

export interface Outline {
  readonly title: string | undefined;
  readonly frontMatter: FrontMatter;
  readonly headings: readonly Heading[];
  readonly lines: Lines;
}

export function outlineOf(id: string, text: string): Outline {
  const lines = new Lines(text);
  const { isMarkdown } = fileTypeOf(id);
  const frontMatter = isMarkdown ? readFrontMatter(text) : NO_FRONT_MATTER;
  const headings: Heading[] = [];
  const open: Heading[] = [];
  const found = isMarkdown ? findHeadings(text, frontMatter.end, lines) : [];
  for (const { level, source, start, bodyStart } of found) {
    const name = plainHeading(source);
    if (name === '') continue;
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.end = start;
      open.pop();
    }
    const trail = [...(open.at(-1)?.trail ?? []), name];
    const heading = { level, source, start, bodyStart, text: name, trail, end: text.length };
    headings.push(heading);
    open.push(heading);
  }
  const title = frontMatter.title ?? headings[0]?.text;
  return { title: title && clip(title, MAX_HEADING), frontMatter, headings, lines };
}
