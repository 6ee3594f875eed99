import { MAX_HEADING_SOURCE, type SourceHeading, type Structure, sourceLines } from './structure.js';

const HEADING = /^(\*+) +(\S.*)/;
const KEYWORD = /^\s*#\+(title|filetags):(.*)/i;
const BLOCK_EDGE = /^\s*#\+(begin|end)_(\w+)/i;
/** Comments, keywords and property drawers. */
const NOT_PROSE = /^\s*(?:$|#(?:[+\s]|$)|:[\w-]+:)/;

export function readOrg(text: string, from: number): Structure {
  const headings: SourceHeading[] = [];
  const titles: string[] = [];
  const tags: string[] = [];
  let opensWithHeading = true;
  let blockName: string | undefined;
  // Held back until the block is closed: one that never is hides nothing.
  let inBlock: SourceHeading[] = [];
  for (const { line, start, end } of sourceLines(text, from)) {
    const [, edge, name] = BLOCK_EDGE.exec(line)?.map((part) => part.toLowerCase()) ?? [];
    if (edge === 'begin') blockName ??= name;
    if (edge === 'end' && name === blockName) {
      blockName = undefined;
      inBlock = [];
    }
    const [, stars, title = ''] = HEADING.exec(line) ?? [];
    if (stars) {
      const heading = { level: stars.length, source: asMarkdown(title), start, bodyStart: end };
      (blockName ? inBlock : headings).push(heading);
    }
    if (blockName) continue;
    const [, keyword, value = ''] = KEYWORD.exec(line) ?? [];
    if (keyword) (keyword.toLowerCase() === 'title' ? titles : tags).push(value.trim());
    if (headings.length === 0 && !NOT_PROSE.test(line)) opensWithHeading = false;
  }
  return {
    headings: headings.concat(inBlock),
    opensWithHeading,
    title: titles.join(' ').trim() || undefined,
    tags: tags.flatMap((list) => list.split(/[:\s]/)),
  };
}

/** Without the tags at its end, the targets of its links, and the marks around code. */
function asMarkdown(title: string): string {
  return title
    .slice(0, MAX_HEADING_SOURCE)
    .replace(/\s:[\p{L}\p{N}_@#%:]+:$/u, '')
    .replace(/\[\[(?:[^[\]]*\]\[)?([^[\]]*)\]\]/g, '$1')
    .replace(/(?<!\S)([=~])([^\s=~](?:[^=~]*[^\s=~])?)\1(?!\w)/g, '`$2`');
}
