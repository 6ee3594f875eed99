import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { claimCache } from '../../library/cache-directory.js';
import { errorMessage } from '../../support/errors.js';
import { IndexDatabase } from './database.js';
import { type FeedbackRequest, likeness } from './feedback.js';
import type { Prepared, Ranking, RankRequest } from './messages.js';
import { rank } from './rank.js';
import { nearWords } from './spelling.js';
import { applyUpdates, listIndexed } from './store.js';

export interface Opening {
  /** Without one, the index lives in memory. */
  readonly directory?: string;
  /** Whether to delete the index that is there, and start again. */
  readonly startOver?: boolean;
}

let database: IndexDatabase | undefined;

/** libsql's errors only pose as errors, and would lose their message on the way to the main thread. */
function withRealErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(errorMessage(error));
  }
}

function withDatabase<T>(work: (opened: IndexDatabase) => T): T {
  const opened = database;
  if (!opened) throw new Error('the index is not open');
  return withRealErrors(() => work(opened));
}

export function open({ directory, startOver }: Opening): void {
  database?.close();
  database = undefined;
  const path = directory ? join(directory, 'index.db') : ':memory:';
  if (directory) claimCache(directory);
  if (directory && startOver)
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true, recursive: true });
  database = withRealErrors(() => new IndexDatabase(path));
}

export function list(after: number): ReturnType<typeof listIndexed> {
  return withDatabase((index) => listIndexed(index, after));
}

export function update(updates: readonly Prepared[]): void {
  withDatabase((index) => applyUpdates(index, updates));
}

export function search(request: RankRequest): Ranking {
  return withDatabase((index) => index.read(() => rank(index, request)));
}

export function compare(request: FeedbackRequest): Map<number, number> {
  return withDatabase((index) => index.read(() => likeness(index, request)));
}

export function respell(words: readonly string[]): string[][] {
  return withDatabase((index) => index.read(() => words.map((word) => nearWords(index, word))));
}
