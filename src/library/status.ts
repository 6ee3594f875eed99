import type { SkipReason } from '../folder/directory.js';
import type { Folder } from '../folder/folder.js';
import type { WatchState } from '../folder/watch.js';
import { clip, quote } from '../support/format.js';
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

/** A sentence for a model on those of the folders that are not there, or nothing when all are. */
export function describeMissing(folders: readonly Folder[]): string {
  const names = folders.filter(({ isMissing }) => isMissing).map(({ root }) => quote(root.name));
  if (names.length === 0) return '';
  const listed = clip(names.join(', '), 80);
  return names.length === 1
    ? `The folder ${listed} is missing, so its documents are left out until it is back.`
    : `The folders ${listed} are missing, so their documents are left out until they are back.`;
}
