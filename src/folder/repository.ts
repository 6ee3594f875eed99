import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { LRUCache } from 'lru-cache';
import { versionKey } from './document.js';
import { expandHome, isTrue, readGitConfig } from './git-config.js';

/** What a `.git` adds to the ignore rules. */
export interface Repository {
  /** False for a stray `.git` that git itself would pass over. */
  readonly isReal: boolean;
  readonly ignoresCase?: boolean | undefined;
  /** Its `core.excludesFile` and `info/exclude`, weakest first. */
  readonly excludeFiles: ReadonlyArray<{ readonly path: string; readonly version: string }>;
  /** Set when its settings can't be read. */
  readonly fault?: unknown;
}

/** Each says whether something on disk is still as it was found. */
type Checks = Array<() => boolean>;

/** A branch, or a commit's hash. */
const VALID_HEAD = /^(?:ref:\s*refs\/|[\da-fA-F]{40})/;

/** This is asked before every read, so the settings are parsed again only when a file of theirs has changed. */
const known = new LRUCache<string, { repository: Repository; checks: Checks }>({ max: 2000 });

/** The repository whose work tree starts at `directory`, if it has a `.git`. */
export function repositoryAt(directory: string): Repository | undefined {
  if (!existsSync(`${directory}${sep}.git`)) return undefined;
  const last = known.get(directory);
  if (last?.checks.every((isUnchanged) => isUnchanged())) return last.repository;
  try {
    const checks: Checks = [];
    const repository = readRepository(directory, checks);
    known.set(directory, { repository, checks });
    return repository;
  } catch (fault) {
    return { isReal: true, excludeFiles: [], fault };
  }
}

/** Nothing when there is no regular file at `path`. */
export function fileVersion(path: string, isExpected = false): string | undefined {
  try {
    // `existsSync` is the fastest way to find that a path is absent.
    if (!isExpected && !existsSync(path)) return undefined;
    const stats = statSync(path);
    return stats.isFile() ? versionKey(stats) : undefined;
  } catch {
    return undefined;
  }
}

function readRepository(directory: string, checks: Checks): Repository {
  const versionOf = (path: string): string | undefined => {
    const version = fileVersion(path);
    checks.push(() => fileVersion(path, version !== undefined) === version);
    return version;
  };
  const read = (path: string): string | undefined =>
    versionOf(path) ? readFileSync(path, 'utf8') : undefined;
  const has = (path: string): boolean => {
    const exists = existsSync(path);
    checks.push(() => existsSync(path) === exists);
    return exists;
  };

  // In a work tree or a submodule, `.git` is a file that points to the real directory.
  const pointer = read(join(directory, '.git'))?.replace('gitdir:', '').trim();
  const gitDirectory = resolve(directory, pointer ?? '.git');
  const shared = resolve(gitDirectory, read(join(gitDirectory, 'commondir'))?.trim() ?? '.');
  const hasHead = VALID_HEAD.test(read(join(gitDirectory, 'HEAD')) ?? '');
  const isReal = hasHead && has(join(shared, 'objects')) && has(join(shared, 'refs'));

  const context = { gitDirectory, read };
  let config = readGitConfig(join(shared, 'config'), context);
  if (isTrue(config.get('extensions.worktreeconfig') ?? '')) {
    config = new Map([...config, ...readGitConfig(join(gitDirectory, 'config.worktree'), context)]);
  }
  const paths = [join(shared, 'info', 'exclude')];
  const excludesFile = config.get('core.excludesfile');
  if (excludesFile) paths.unshift(resolve(directory, expandHome(excludesFile)));
  const excludeFiles = paths.flatMap((path) => {
    const version = versionOf(path);
    return version ? [{ path, version }] : [];
  });
  const ignoreCase = config.get('core.ignorecase');
  return { isReal, excludeFiles, ignoresCase: ignoreCase === undefined ? undefined : isTrue(ignoreCase) };
}
