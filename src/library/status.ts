import type { SkipReason } from '../folder/directory.js';
import type { WatchState } from '../folder/watch.js';
import type { DocumentSet } from './document-set.js';

/** Clients see it, so it never holds a path or the name of a skipped file. */
export interface LibraryStatus {
  readonly documents: number;
  readonly watch: WatchState;
  readonly watchFailure?: string | undefined;
  readonly skipped: Partial<Record<SkipReason, number>>;
  readonly folders: ReadonlyArray<{ name: string; available: boolean }>;
}

const LEAST_SETTLED_FIRST: readonly WatchState[] = ['starting', 'polling', 'native'];

export function statusOf({ folders, size }: DocumentSet): LibraryStatus {
  const skipped: LibraryStatus['skipped'] = {};
  for (const { catalog } of folders) {
    for (const { reason } of catalog.skipped()) skipped[reason] = (skipped[reason] ?? 0) + 1;
  }
  return {
    documents: size,
    watch: LEAST_SETTLED_FIRST.find((state) => folders.some(({ watch }) => watch.state === state)) ?? 'off',
    watchFailure: folders.find(({ watch }) => watch.failure)?.watch.failure,
    skipped,
    folders: folders.map(({ root, isMissing }) => ({ name: root.name, available: !isMissing })),
  };
}
