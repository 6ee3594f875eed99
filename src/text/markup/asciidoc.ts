import { MAX_HEADING_SOURCE, type SourceHeading, type Structure, sourceLines } from './structure.js';

const HEADING = /^(={1,6})[ \t]+(\S.*)/;
const DELIMITER = /^(?:-{4,}|\.{4,}|={4,}|\*{4,}|_{4,}|\+{4,}|\/{4,}|--|[|,:!]={3,})$|^```/;
const ATTRIBUTE = /^:([\w-]+):[ \t]+(.*)/;
/** Comments, attributes, anchors, logos and preprocessor lines. */
const NOT_PROSE = /^(?:$|\/\/|:!?[\w-]+!?:|\[.*\]$|(?:ifn?def|ifeval|endif|include)::|image:)/;
const VERBATIM_STYLE = /^\[(?:source|listing|literal|comment)\b/;

export function readAsciiDoc(text: string, from: number): Structure {
  const headings: SourceHeading[] = [];
  const attributes = new Map<string, string>();
  let proseStart = text.length;
  let closingLine: string | undefined;
  let previous = '';
  let previousStart = from;
  for (const { line, start, end } of sourceLines(text, from)) {
    if (closingLine !== undefined) {
      if (line === closingLine) closingLine = undefined;
      continue;
    }
    const delimiter = DELIMITER.exec(line)?.[0];
    const [, marks, title = ''] = HEADING.exec(line) ?? [];
    const [, name, value = ''] = ATTRIBUTE.exec(line) ?? [];
    if (delimiter && isUnderline(line, previous)) {
      const level = line.startsWith('=') ? 1 : 2;
      headings.push({ level, source: previous, start: previousStart, bodyStart: end });
    } else if (delimiter) closingLine = delimiter;
    else if (marks && VERBATIM_STYLE.test(previous)) closingLine = '';
    else if (marks) {
      headings.push({ level: marks.length, source: asMarkdown(title, attributes), start, bodyStart: end });
    } else if (name) attributes.set(name, value.slice(0, MAX_HEADING_SOURCE));
    if (!NOT_PROSE.test(line)) proseStart = Math.min(proseStart, start);
    previousStart = start;
    previous = line;
  }
  // A title comes before the attributes that it uses.
  const resolved = headings.map((heading) => ({
    ...heading,
    source: asMarkdown(heading.source, attributes),
  }));
  const tags = (attributes.get('tags') ?? attributes.get('page-tags'))?.split(',');
  const opensWithHeading = (headings[0]?.start ?? 0) <= proseStart;
  return { headings: resolved, opensWithHeading, title: attributes.get('doctitle'), tags: tags ?? [] };
}

/** The older way to write a heading: a line of `=` or `-` as long as the title above it. */
function isUnderline(line: string, above: string): boolean {
  const looksLikeTitle = /^[\p{L}\p{N}].*[^:.]$/u.test(above);
  return looksLikeTitle && /^(?:={4}|-{4})/.test(line) && Math.abs(above.length - line.length) <= 1;
}

function asMarkdown(title: string, attributes: ReadonlyMap<string, string>): string {
  return title
    .slice(0, MAX_HEADING_SOURCE)
    .replace(/ =+$|\[\[[^[\]]*\]\]/g, '')
    .replace(/\b(?:link:|xref:|https?:)[^\s[]+\[([^[\]]+)\]/g, '$1')
    .replace(/\{([\w-]+)\}/g, (whole, name: string) => attributes.get(name) ?? whole);
}
