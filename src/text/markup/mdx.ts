import type { Lines } from '../lines.js';
import { readMarkdown } from './markdown.js';
import { type Structure, sourceLines } from './structure.js';

/** Tells whether a line is the last of a block. */
type EndsBlock = (line: string) => boolean;

const FENCE = /^(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/;
const MODULE_CODE = /^(?:import|export)\s/;
const TAG_START = /^<\/?(?:[A-Za-z][\w.-]*(?:[\s/>]|$)|>)/;
/** Stands in for a line that shows something, so that a heading after it is no title. */
const SHOWN = '>';

/** MDX is Markdown once its code and JSX are blanked and its indents, which mean nothing, are taken away. */
export function readMdx(text: string, from: number, lines: Lines): Structure {
  let markdown = text.slice(0, from);
  let endsBlock: EndsBlock | undefined;
  for (const { line, start, end } of sourceLines(text, from)) {
    const content = line.trimStart();
    const fence = endsBlock ? undefined : FENCE.exec(content)?.[1];
    let kept = '';
    if (fence) {
      endsBlock = (next) => next.startsWith(fence) && /^(?:`+|~+)$/.test(next);
      kept = SHOWN;
    } else {
      endsBlock ??= unseenBlockAt(line);
      if (!endsBlock) kept = content;
      else if (endsBlock(content)) endsBlock = undefined;
    }
    // Every line keeps its length, so that offsets hold for the original.
    markdown += kept.padEnd(line.length) + text.slice(start + line.length, end);
  }
  return readMarkdown(markdown, from, lines);
}

function unseenBlockAt(line: string): EndsBlock | undefined {
  const content = line.trimStart();
  if (content.startsWith('{/*')) return (next) => next.includes('*/');
  if (content.startsWith('<!--')) return (next) => next.includes('-->');
  if (MODULE_CODE.test(line)) return outsideTemplates((next) => next === '');
  if (content.startsWith('{`')) return outsideTemplates(() => true);
  if (!TAG_START.test(content) || content.startsWith('<h1')) return undefined;
  return outsideTemplates((next) => next === '' || next.includes('>'));
}

/** A JavaScript template string can hold blank lines and lines that look like headings. */
function outsideTemplates(endsBlock: EndsBlock): EndsBlock {
  let backticks = 0;
  return (line) => {
    backticks += line.match(/(?<!\\)`/g)?.length ?? 0;
    return backticks % 2 === 0 && endsBlock(line);
  };
}
