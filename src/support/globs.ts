import { sep } from 'node:path';
import picomatch from 'picomatch';
import { composed } from './unicode.js';

export type PathTest = (path: string) => boolean;

/**
 * Globs as ignore files have taught people to read them: one without a slash matches at any depth,
 * and one that matches a folder matches everything in it.
 */
export function globTest(globs: readonly string[]): PathTest {
  const patterns = globs.flatMap((glob) => {
    const trimmed = composed(sep === '\\' ? glob.replaceAll(sep, '/') : glob).replace(/\/+$/, '');
    // These are common in file names, and picomatch would read them as a regular expression.
    const bare = trimmed.replace(/^\.?\//, '').replace(/(?<!\\)[()|+]/g, '\\$&');
    const anchored = trimmed.includes('/') ? bare : `**/${bare}`;
    return bare === '' || bare === '.' ? ['**'] : [anchored, `${anchored}/**`];
  });
  const matches = picomatch(patterns, { dot: true, nonegate: true, windows: false, flags: 's' });
  return (path) => matches(composed(path));
}
