import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { isMissing } from '../support/errors.js';
import { type Directory, identityOf, type SkipReason } from './directory.js';
import { type Judge, judgeLinkTarget } from './visibility.js';

export type Inspection =
  | { readonly kind: 'absent' }
  | { readonly kind: 'skipped'; readonly reason: SkipReason }
  | { readonly kind: 'file'; readonly stats: Stats }
  | {
      readonly kind: 'directory';
      readonly path: string;
      readonly identity: string;
      readonly hiddenAs: SkipReason | undefined;
    };

/**
 * Looks at one entry on disk. The calls are synchronous because that is twice as fast as the thread
 * pool and leaves the pool to reads; the caller yields between slices of them.
 */
export function inspect(directory: Directory, name: string, judge: Judge, followLinks: boolean): Inspection {
  let path = directory.pathOf(name);
  let stats: Stats;
  try {
    stats = lstatSync(path);
  } catch (error) {
    if (!isMissing(error)) return skipped('unreadable');
    // Bytes that aren't UTF-8 reach us as U+FFFD, and no file answers to that spelling.
    return name.includes('\ufffd') ? skipped('invalid-name') : { kind: 'absent' };
  }

  if (followLinks && stats.isSymbolicLink()) {
    directory.links ??= new Set();
    directory.links.add(name);
    try {
      path = realpathSync.native(path);
      stats = statSync(path);
    } catch {
      return skipped('symlink-broken');
    }
    const reason = judgeLinkTarget(directory.root.path, path);
    if (reason) return skipped(reason);
  }

  const verdict = judge(name, stats.isDirectory());
  if (verdict && !verdict.enter) return skipped(verdict.reason);
  if (stats.isFile()) return { kind: 'file', stats };
  if (!stats.isDirectory()) return skipped(stats.isSymbolicLink() ? 'symlink' : 'not-a-file');
  if (followLinks && [...directory.lineage()].some((above) => above.path === path)) {
    return skipped('symlink-loop');
  }
  return { kind: 'directory', path, identity: identityOf(path, stats), hiddenAs: verdict?.reason };
}

export function isAbsent(directory: Directory, name: string): boolean {
  try {
    return !name.includes('\ufffd') && !lstatSync(directory.pathOf(name), { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

/** Whether `path` still leads to the directory on record. */
export function isAt(path: string, directory: Directory): boolean {
  try {
    return identityOf(directory.path, statSync(path)) === directory.identity;
  } catch {
    return false;
  }
}

/** Looks at the served folder itself, which may be a link and may have gone. */
export function inspectRoot(given: string): { path: string; identity: string } | undefined {
  try {
    const path = realpathSync.native(given);
    const stats = statSync(path);
    return stats.isDirectory() ? { path, identity: identityOf(path, stats) } : undefined;
  } catch {
    return undefined;
  }
}

function skipped(reason: SkipReason): Inspection {
  return { kind: 'skipped', reason };
}
