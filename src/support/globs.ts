import { sep } from 'node:path';
import { DocsError } from './errors.js';
import { clip, quote } from './format.js';
import { PatternList } from './pattern-list.js';
import { composed } from './unicode.js';

export type PathTest = (path: string) => boolean;

/** Whether this system's usual file systems take `a` and `A` for the same name. */
export const SYSTEM_IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

const MAX_ALTERNATIVES = 1000;
/** Braces that hold a comma, and no other braces. */
const CHOICE = /(?<!\\)\{((?=[^{}]*,)[^{}]*)\}/;

/**
 * Globs as ignore files have taught people to read them: one without a slash matches at any depth,
 * and one that matches a folder matches everything in it.
 */
export function globTest(globs: readonly string[], ignoresCase = false): PathTest {
  const patterns = globs.flatMap(wildcardsOf).map((wildcards) => ({ wildcards }));
  const list = new PatternList(patterns, ignoresCase);
  return (path) => list.lastMatch(composed(path)) !== undefined;
}

function wildcardsOf(glob: string): string[] {
  const trimmed = composed(sep === '\\' ? glob.replaceAll(sep, '/') : glob).replace(/(?<!\/)\/+$/, '');
  const bare = trimmed.replace(/^\.?\//, '');
  if (bare === '' || bare === '.') return ['**'];
  const anchored = trimmed.includes('/') ? bare : `**/${bare}`;
  return alternativesOf(anchored).flatMap((alternative) => {
    // `drafts/**` takes in the folder itself, so that an excluded one is not even entered.
    const folder = alternative.replace(/(?<!\*)\/\*\*$/, '');
    return [folder, `${folder}/**`];
  });
}

/** Spells out braces. Braces and brackets are common in file names too, so they also stand for themselves. */
function alternativesOf(glob: string): string[] {
  const found = new Set([glob, glob.replace(/(?<!\\)\{(\w)\.\.(\w)\}/g, '[$1-$2]')]);
  for (const pattern of found) {
    for (const alternative of chooseOnce(pattern)) found.add(alternative);
    if (found.size <= MAX_ALTERNATIVES) continue;
    throw new DocsError(
      'bad-request',
      `The glob ${quote(clip(glob, 80))} has too many alternatives in braces or brackets. Use a simpler one.`,
    );
  }
  return [...found];
}

function chooseOnce(pattern: string): string[] {
  const choice = CHOICE.exec(pattern);
  if (choice) {
    const before = pattern.slice(0, choice.index);
    const after = pattern.slice(choice.index + choice[0].length);
    return (choice[1] as string).split(/(?<!\\),/).map((option) => before + option + after);
  }
  const names = pattern.split('/');
  return names.map((name, index) => names.with(index, name.replace(/(?<!\\)\[/g, '\\[')).join('/'));
}
