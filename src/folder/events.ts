import { sep } from 'node:path';
import { Directory } from './directory.js';
import type { Hints } from './hints.js';

/** Queues what a file event concerns. Its path is relative to the watched directory, and may be missing. */
export function queueEvent(hints: Hints, watched: Directory, event: string, path: string | null): void {
  let directory = watched;
  const names = path ? path.split(sep) : [];
  if (names.length === 0) for (const below of watched.subtree()) hints.add(below);
  for (const [depth, name] of names.entries()) {
    const entry = directory.entries.get(name);
    if (entry instanceof Directory && depth < names.length - 1) {
      directory = entry;
      continue;
    }
    // A directory made again under the same name can look the same, but its old watch is dead.
    if (entry instanceof Directory && event === 'rename') entry.identity = '';
    if (!entry) {
      directory.reported ??= new Set();
      directory.reported.add(name);
    }
    hints.add(directory, name);
    break;
  }
}
