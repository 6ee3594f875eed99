import type { SkipReason } from '../folder/directory.js';
import type { WatchState } from '../folder/watch.js';
import { VERSION } from '../support/package.js';
import type { Indexer } from './indexer.js';
import type { Shelf } from './shelf.js';

/** What `docs://status` shows. It never holds a path or the name of a skipped file. */
export interface Status {
  readonly documents: number;
  readonly watch: WatchState;
  readonly watchFailure?: string | undefined;
  readonly pending: number;
  readonly postponed: number;
  readonly search: 'off' | 'indexing' | 'ready' | 'unavailable';
  readonly searchFailure?: string | undefined;
  readonly cacheFailure?: string | undefined;
  readonly skipped: Partial<Record<SkipReason, number>>;
  readonly folders: ReadonlyArray<{ name: string; available: boolean }>;
  readonly version: string;
}

const LEAST_SETTLED_FIRST: readonly WatchState[] = ['starting', 'polling', 'native'];

export function statusOf(shelf: Shelf, indexer: Indexer | undefined): Status {
  const { folders } = shelf;
  const skipped: Status['skipped'] = {};
  for (const { catalog } of folders) {
    for (const { reason } of catalog.skipped()) skipped[reason] = (skipped[reason] ?? 0) + 1;
  }
  const pending = indexer?.pending() ?? 0;
  const progress = pending > 0 ? 'indexing' : 'ready';
  return {
    documents: shelf.size,
    watch: LEAST_SETTLED_FIRST.find((state) => folders.some(({ watch }) => watch.state === state)) ?? 'off',
    watchFailure: folders.find(({ watch }) => watch.failure)?.watch.failure,
    pending,
    postponed: indexer?.postponed ?? 0,
    search: !indexer ? 'off' : indexer.failure ? 'unavailable' : progress,
    searchFailure: indexer?.failure?.message,
    cacheFailure: indexer?.index.cacheFailure,
    skipped,
    folders: folders.map(({ root, isMissing }) => ({ name: root.name, available: !isMissing })),
    version: VERSION,
  };
}
