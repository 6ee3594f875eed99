import { claimCache } from '../../library/cache-directory.js';
import { errorMessage } from '../../support/errors.js';
import { indexPathIn } from './cache-file.js';
import { IndexDatabase } from './database.js';
import { type FeedbackRequest, likeness } from './feedback.js';
import type { Prepared, Ranking, RankRequest, Stored } from './messages.js';
import { rank } from './rank.js';
import { nearWords } from './spelling.js';
import { applyUpdates, findStored, listIndexed } from './store.js';

export interface Opening {
  /** Without one, the index lives in memory. */
  readonly directory?: string | undefined;
  /** Whether to fail, and keep what is open, unless it can be written now. */
  readonly mustWrite?: boolean;
}

// Node 22 warns that its SQLite is experimental. This `process` is the thread's own, so no other warning is lost.
process.removeAllListeners('warning');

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

export function open({ directory, mustWrite }: Opening): void {
  if (directory) claimCache(directory);
  const path = directory ? indexPathIn(directory) : ':memory:';
  const opened = withRealErrors(() => new IndexDatabase(path, mustWrite));
  close();
  database = opened;
}

export function close(): void {
  const closing = database;
  database = undefined;
  withRealErrors(() => closing?.close());
}

export function dataVersion(): number | undefined {
  return withDatabase((index) => index.dataVersion);
}

export function find(ids: readonly string[]): Stored[] {
  return withDatabase((index) => findStored(index, ids));
}

export function list(after: number): ReturnType<typeof listIndexed> {
  return withDatabase((index) => listIndexed(index, after));
}

export function update(updates: readonly Prepared[]): boolean {
  return withDatabase((index) => applyUpdates(index, updates));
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
