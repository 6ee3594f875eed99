import { join } from 'node:path';
import type { ConversionResult } from '../text/convert/job.js';
import { claimCache, removeCache, removeUnusedCaches } from './cache-directory.js';
import { IndexDatabase } from './database.js';
import type { IndexedDocument, Prepared, RankedSection, RankRequest } from './protocol.js';
import { rank } from './rank.js';
import { applyUpdates, listIndexed, storedConversion } from './store.js';

let database: IndexDatabase | undefined;

function opened(): IndexDatabase {
  if (!database) throw new Error('the index is not open');
  return database;
}

/** Without a directory, the index lives in memory. `discard` is a cache to remove first. */
export function open({
  directory,
  discard,
}: {
  directory: string | undefined;
  discard: string | undefined;
}): void {
  database?.close();
  database = undefined;
  if (discard) removeCache(discard);
  if (directory) {
    claimCache(directory);
    removeUnusedCaches(directory);
  }
  database = new IndexDatabase(directory ? join(directory, 'index.db') : ':memory:');
}

export function list(after: number): ReturnType<typeof listIndexed> {
  return listIndexed(opened(), after);
}

export function update(updates: readonly Prepared[]): void {
  applyUpdates(opened(), updates);
}

export function search(request: RankRequest): RankedSection[] {
  return opened().read(() => rank(opened(), request));
}

export function conversion(document: IndexedDocument): ConversionResult | undefined {
  return storedConversion(opened(), document);
}
