import { existsSync, readFileSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import ignore, { type Ignore } from 'ignore';
import { composed } from '../support/unicode.js';
import { versionKey } from './document.js';

/** An ignore file that exists on disk. */
export interface IgnoreFile {
  readonly kind: 'git' | 'docs';
  readonly path: string;
  readonly version: string;
  /** For a file above the served folder: the way from its directory down to that folder. */
  readonly wayDown: string;
}

export interface IgnoreRules extends IgnoreFile {
  readonly matcher: Ignore;
  /** The `!` lines, without the mark or a leading slash. */
  readonly exceptions: readonly string[];
}

// Git follows the file system here: `git init` sets core.ignorecase on these two.
const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

export function newMatcher(): Ignore {
  return ignore({ ignorecase: IGNORES_CASE, allowRelativePaths: true });
}

/** The ignore files that take effect at a directory, weakest first. Runs before every read. */
export function findIgnoreFiles(directory: string, isRoot: boolean, useGit: boolean): IgnoreFile[] {
  const files: IgnoreFile[] = [];
  const add = (kind: IgnoreFile['kind'], path: string, wayDown: string): void => {
    const stats = statIfPossible(path);
    if (stats?.isFile()) files.push({ kind, path, wayDown, version: versionKey(stats) });
  };
  if (useGit) {
    for (const [path, wayDown] of isRoot ? wayFromRepository(directory) : [[directory, ''] as const]) {
      const gitDirectory = findGitDirectory(path);
      if (gitDirectory) add('git', join(gitDirectory, 'info', 'exclude'), wayDown);
      add('git', `${path}${sep}.gitignore`, wayDown);
    }
  }
  add('docs', `${directory}${sep}.docsignore`, '');
  return files;
}

/** Throws when a file can't be read, so that the caller hides the directory rather than leak from it. */
export function loadIgnoreRules(files: readonly IgnoreFile[]): IgnoreRules[] {
  const all = files.map((file): IgnoreRules => {
    const lines = composed(legacyHookDecode(readFileSync(file.path))).split(/\r\n?|\n/);
    const exceptions = lines
      .filter((line) => line.startsWith('!'))
      .map((line) => line.replace(/^!\/?/, '').trimEnd());
    return { ...file, exceptions, matcher: newMatcher().add(lines) };
  });
  const verdicts = all.filter((rules) => rules.wayDown).map((rules) => rules.matcher.test(rules.wayDown));
  // Whoever serves a git-ignored folder means to see what is in it.
  const isFolderIgnored = verdicts.findLast((verdict) => verdict.ignored || verdict.unignored)?.ignored;
  return isFolderIgnored ? all.filter((rules) => !rules.wayDown) : all;
}

/** Every directory from the repository's root down to `folder`, or only `folder` outside a repository. */
function wayFromRepository(folder: string): Array<readonly [path: string, wayDown: string]> {
  const way: Array<readonly [string, string]> = [];
  for (let path = folder, wayDown = ''; ; path = dirname(path)) {
    way.unshift([path, wayDown]);
    if (existsSync(`${path}${sep}.git`)) return way;
    if (dirname(path) === path) return [[folder, '']];
    wayDown = `${basename(path)}/${wayDown}`;
  }
}

function findGitDirectory(directory: string): string | undefined {
  const path = `${directory}${sep}.git`;
  const stats = statIfPossible(path);
  if (!stats?.isFile()) return stats && path;
  // In a work tree or a submodule, `.git` is a file that points to the real directory.
  try {
    const target = resolve(directory, readFileSync(path, 'utf8').replace('gitdir:', '').trim());
    const common = join(target, 'commondir');
    return existsSync(common) ? resolve(target, readFileSync(common, 'utf8').trim()) : target;
  } catch {
    return undefined;
  }
}

function statIfPossible(path: string): Stats | undefined {
  try {
    // Most paths asked about are absent, and `existsSync` finds that out fastest.
    return existsSync(path) ? statSync(path) : undefined;
  } catch {
    return undefined;
  }
}
