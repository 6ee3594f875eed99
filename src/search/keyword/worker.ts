import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { claimCache } from '../../library/cache-directory.js';
import { IndexDatabase } from './database.js';
import type { Prepared, Ranking, RankRequest } from './messages.js';
import { rank } from './rank.js';
import { applyUpdates, listIndexed } from './store.js';

export interface Opening {
  /** Without one, the index lives in memory. */
  readonly directory?: string;
  /** Whether to delete the index that is there, and start again. */
  readonly startOver?: boolean;
}

let database: IndexDatabase | undefined;

function opened(): IndexDatabase {
  if (!database) throw new Error('the index is not open');
  return database;
}

export function open({ directory, startOver }: Opening): void {
  database?.close();
  database = undefined;
  if (!directory) {
    database = new IndexDatabase(':memory:');
    return;
  }
  claimCache(directory);
  const path = join(directory, 'index.db');
  if (startOver)
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true, recursive: true });
  database = new IndexDatabase(path);
}

export function list(after: number): ReturnType<typeof listIndexed> {
  return listIndexed(opened(), after);
}

export function update(updates: readonly Prepared[]): void {
  applyUpdates(opened(), updates);
}

export function search(request: RankRequest): Ranking {
  return opened().read(() => rank(opened(), request));
}
