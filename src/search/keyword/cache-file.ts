import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

export function indexPathIn(directory: string): string {
  return join(directory, 'index.db');
}

/** Tells an index file from one that has taken its place. */
export function identityOfIndex(directory: string): string | undefined {
  const path = indexPathIn(directory);
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats && `${stats.ino}:${stats.birthtimeMs}`;
}

/** Windows refuses this while any program has the index open. */
export function discardIndex(directory: string, damaged: string | undefined): void {
  // Another server may have found the same damage, and begun a new index already.
  if (identityOfIndex(directory) !== damaged) return;
  for (const suffix of ['-wal', '-shm', '']) rmSync(indexPathIn(directory) + suffix, { force: true });
}
