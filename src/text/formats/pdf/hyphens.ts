import { UNSPACED } from './vertical.js';

/** Stands for a hyphen between letters at the end of a line, until the whole document can tell what it is. */
const BREAK = '\uffff';
const WORD = /[\p{L}\uffff]+(?:-[\p{L}\uffff]+)*/gu;
const ENDING = /^(?:ings?|ed|[ts]ions?|ments?|ly|ness|able|ity|ties|ers?|tives?|ous)$/;
const COMPOUND_START =
  /^(?:long|short|self|well|non|high|low|full|part|half|third|first|one|two|three|cross|anti|semi)$/;

/** Joins lines that were wrapped. "3-" and "5" give "3-5". */
export function joinLines(lines: readonly string[]): string {
  const pieces = lines.map((line, index) => {
    const next = lines[index + 1];
    if (next === undefined) return line;
    const end = line.slice(-2);
    if (end.endsWith('\u00ad')) return line.slice(0, -1);
    // As in "short- and long-term".
    if (/^(?:and|or|und|oder) /.test(next)) return `${line} `;
    if (/\p{L}[-‐]$/u.test(end) && /^\p{Ll}/u.test(next)) return line.slice(0, -1) + BREAK;
    const isUnspaced = UNSPACED.test(end.slice(-1)) && UNSPACED.test(next.charAt(0));
    return isUnspaced || /\S[-‐–—]$/.test(end) ? line : `${line} `;
  });
  return pieces.join('');
}

/** Drops a line-end hyphen where the document's other words show that it only split a word. In doubt it stays. */
export function settleHyphens(pages: readonly string[]): readonly string[] {
  if (!pages.some((page) => page.includes(BREAK))) return pages;
  const words = new Set(pages.flatMap((page) => page.toLowerCase().match(WORD) ?? []));
  const broken = [...words].filter((word) => word.includes(BREAK));
  const isKnown = (word: string, joint: string): boolean => words.has(word.replaceAll(BREAK, joint));
  const splitsWords = broken.filter((word) => isKnown(word, '')).length >= Math.max(2, broken.length / 5);

  const jointOf = (word: string): string => {
    if (isKnown(word, '-')) return '-';
    if (isKnown(word, '')) return '';
    const [start = '', end = ''] = word.split(BREAK);
    if (ENDING.test(end)) return '';
    const isCompound = COMPOUND_START.test(start);
    const hasWholeWord = end.length > 3 && words.has(end);
    return splitsWords && !isCompound && !hasWholeWord ? '' : '-';
  };
  const settle = (word: string): string =>
    word.includes(BREAK) ? word.replaceAll(BREAK, jointOf(word.toLowerCase())) : word;
  return pages.map((page) => page.replace(WORD, settle));
}
