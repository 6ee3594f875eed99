import { existsSync, rmSync, statSync } from 'node:fs';

/** Tells a file from one that has taken its place. Its dates can't: some systems give every write a new birth time. */
export function identityOfFile(path: string): string | undefined {
  return existsSync(path)
    ? statSync(path, { bigint: true, throwIfNoEntry: false })?.ino.toString()
    : undefined;
}

/** Windows refuses this while any program has the database open. */
export function discardDatabase(path: string, damaged: string | undefined): void {
  // Another server may have found the same damage, and begun a new one already.
  if (identityOfFile(path) !== damaged) return;
  for (const suffix of ['-wal', '-shm', '']) rmSync(path + suffix, { force: true });
}
