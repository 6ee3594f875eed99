import {
  MAX_HEADING_SOURCE,
  type SourceHeading,
  type SourceLine,
  type Structure,
  sourceLines,
} from './structure.js';

const PUNCTUATION = /^[!-/:-@[-`{-~]+$/;
/** Comments, labels, directives and fields, with their indented bodies. */
const NOT_PROSE = /^(?:$|\s|\.\.(?:\s|$)|:[^:]+:(?:\s|$)|(?:\|[^|]+\|_* *)+$)/;
/** As in docutils, an underline this long counts even when the title is longer. */
const SURE_UNDERLINE = 4;

/** A style of underline, with or without an overline, has the level at which it was first used. */
export function readRst(text: string, from: number): Structure {
  const headings: SourceHeading[] = [];
  const styles: string[] = [];
  let proseStart = text.length;
  // The lines since the last blank line, indented block or heading.
  let block: SourceLine[] = [];
  for (const current of sourceLines(text, from)) {
    const title = block.at(-1);
    const overline = block.at(-2);
    if (title && block.length <= 2 && isHeading(overline?.line, title.line, current.line)) {
      const style = `${current.line[0]}${overline ? 'over' : ''}`;
      if (!styles.includes(style)) styles.push(style);
      const { start } = overline ?? title;
      const level = styles.indexOf(style) + 1;
      headings.push({ level, source: asMarkdown(title.line), start, bodyStart: current.end });
      block = [];
      continue;
    }
    const isProse = !NOT_PROSE.test(current.line.slice(0, MAX_HEADING_SOURCE));
    if (isProse) proseStart = Math.min(proseStart, current.start);
    const followsOverline = title !== undefined && block.length === 1 && isAdornment(title.line);
    if (isProse || (followsOverline && current.line !== '')) block.push(current);
    else block = [];
  }
  return { headings, opensWithHeading: (headings[0]?.start ?? 0) <= proseStart };
}

function isAdornment(line: string): boolean {
  return PUNCTUATION.test(line) && line === line.charAt(0).repeat(line.length);
}

function isHeading(overline: string | undefined, title: string, underline: string): boolean {
  if (!isAdornment(underline) || isAdornment(title)) return false;
  if (overline !== undefined && !(isAdornment(overline) && overline[0] === underline[0])) return false;
  return underline.length >= Math.min(title.trim().length, SURE_UNDERLINE);
}

function asMarkdown(title: string): string {
  return title
    .trim()
    .slice(0, MAX_HEADING_SOURCE)
    .replace(/(?<!`)`([^`<]+) <[^`>]+>`(?!`)/g, '`$1`')
    .replace(/:[\w:.-]+:`~?/g, '`')
    .replace(/(`[^`]+`)_{1,2}(?!\w)/g, '$1')
    .replace(/(`+[^`]+`+)|(?<!\\)_/g, (_, code: string | undefined) => code ?? '\\_');
}
