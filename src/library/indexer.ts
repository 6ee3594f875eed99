import { EventEmitter } from 'node:events';
import { changedDocuments, versionKey } from '../folder/document.js';
import type { Update } from '../search/protocol.js';
import { SearchIndex } from '../search/search-index.js';
import { breathe, finishesWithin, isSliceSpent } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { logBug } from '../support/log.js';
import { fileTypeOf } from '../text/file-types.js';
import type { IndexSources } from './index-sources.js';
import type { Shelf } from './shelf.js';

// A search waits for the batch being written, so batches stay small.
const BATCH_DOCUMENTS = 200;
const BATCH_BYTES = 400_000;
/** One being read, one analysed and one written. */
const TEXT_BATCHES = 3;
/** A change this small is someone's edit, and goes ahead of a build. */
const MAX_URGENT = 100;
/** The pause before postponed documents are tried again. It doubles while any remain. */
const FIRST_RETRY_MS = 30_000;
const MAX_RETRY_MS = 3_600_000;

/** Keeps the search index in step with the shelf. */
export class Indexer extends EventEmitter<{ idle: [] }> {
  readonly index: SearchIndex;
  /** Set when search can't work at all. */
  failure: DocsError | undefined;
  readonly #shelf: Shelf;
  readonly #sources: IndexSources;
  readonly #queues = { urgent: new Set<string>(), text: new Set<string>(), slow: new Set<string>() };
  readonly #underway = new Set<string>();
  readonly #postponed = new Set<string>();
  readonly #waiters = new Set<() => void>();
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #comparisons = 0;
  #textBatches = 0;
  #isConverting = false;
  #isClosed = false;

  constructor(shelf: Shelf, sources: IndexSources, cacheDirectory: string | undefined) {
    super();
    this.#shelf = shelf;
    this.#sources = sources;
    this.index = new SearchIndex(cacheDirectory, () => this.#compare());
    shelf.on('change', (changes) => this.enqueue(changedDocuments(changes).map(({ id }) => id)));
    this.#compare();
  }

  /** How many documents, of all or of `ids`, are still to be tried. */
  pending(ids?: readonly string[]): number {
    if (this.failure) return 0;
    if (this.#comparisons > 0) return ids?.length ?? this.#shelf.size;
    const sets = [...Object.values(this.#queues), this.#underway];
    if (ids) return ids.filter((id) => sets.some((set) => set.has(id))).length;
    return sets.reduce((sum, set) => sum + set.size, 0);
  }

  /** How many documents could not be read or converted, and are indexed by name until they can. */
  get postponed(): number {
    return this.#postponed.size;
  }

  /** Waits until all documents, or those in `ids`, are indexed, but no longer than `ms`. */
  async waitFor(ids: readonly string[] | undefined, ms: number): Promise<void> {
    if (this.pending(ids) === 0) return;
    let check = (): void => {};
    const done = new Promise<void>((resolve) => {
      check = () => {
        if (ids && ids.length <= MAX_URGENT) this.#hurry(ids);
        if (this.pending(ids) === 0) resolve();
      };
    });
    this.#waiters.add(check);
    check();
    await finishesWithin(done, ms);
    this.#waiters.delete(check);
  }

  enqueue(ids: readonly string[]): void {
    if (this.failure) return;
    for (const id of ids) this.#queue(id);
    if (ids.length <= MAX_URGENT) this.#hurry(ids);
    this.#advance();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    await this.index.close();
  }

  #queue(id: string): void {
    if (this.#queues.urgent.has(id)) return;
    this.#queues[fileTypeOf(id).conversion ? 'slow' : 'text'].add(id);
  }

  #hurry(ids: readonly string[]): void {
    const { urgent, text, slow } = this.#queues;
    for (const id of ids) if (text.delete(id) || slow.delete(id)) urgent.add(id);
  }

  /** Queues whatever differs between the shelf and the index. */
  #compare(): void {
    this.#comparisons++;
    this.#run(
      async () => {
        const indexed = new Map<string, string>();
        for (let after: number | undefined = 0; after !== undefined; ) {
          const page: { documents: Array<{ id: string; version: string }>; last: number | undefined } =
            await this.index.call('list', after);
          for (const { id, version } of page.documents) indexed.set(id, version);
          after = page.last;
        }
        await this.#shelf.scanned();
        for (const document of this.#shelf.documents) {
          if (indexed.get(document.id) !== versionKey(document)) this.#queue(document.id);
          indexed.delete(document.id);
          if (isSliceSpent()) await breathe();
        }
        for (const id of indexed.keys()) this.#queues.text.add(id);
      },
      () => this.#comparisons--,
    );
  }

  /** Starts what can be started: batches of text, and one conversion at a time once the text is done. */
  #advance(): void {
    for (const check of this.#waiters) check();
    if (this.#isClosed || this.failure || this.#comparisons > 0) return;
    const { urgent, text, slow } = this.#queues;
    const isSlow = (id: string): boolean => fileTypeOf(id).conversion !== undefined;

    while (this.#textBatches < TEXT_BATCHES) {
      const edited = this.#take(urgent, BATCH_DOCUMENTS, (id) => !isSlow(id));
      const batch = edited.length > 0 ? edited : this.#take(text, BATCH_DOCUMENTS);
      if (batch.length === 0) break;
      this.#textBatches++;
      this.#run(
        () => this.#write(batch),
        () => this.#textBatches--,
      );
    }
    if (this.#isConverting) return;
    const edited = this.#take(urgent, 1, isSlow);
    const batch = edited.length > 0 || this.#textBatches > 0 ? edited : this.#take(slow, 1);
    if (batch.length === 0) return;
    this.#isConverting = true;
    this.#run(
      () => this.#write(batch),
      () => (this.#isConverting = false),
    );
  }

  #take(queue: Set<string>, most: number, fits: (id: string) => boolean = () => true): string[] {
    const batch: string[] = [];
    let bytes = 0;
    for (const id of queue) {
      if (batch.length === most || bytes >= BATCH_BYTES) break;
      // An older version still being written must not land after this one.
      if (this.#underway.has(id) || !fits(id)) continue;
      queue.delete(id);
      this.#underway.add(id);
      batch.push(id);
      bytes += this.#shelf.get(id)?.size ?? 0;
    }
    return batch;
  }

  async #write(ids: readonly string[]): Promise<void> {
    const updates: Update[] = await Promise.all(ids.map((id) => this.#sources.updateFor(id)));
    await this.index.apply(updates);
    for (const { id, source } of updates) {
      this.#underway.delete(id);
      this.#postponed[source?.kind === 'postponed' ? 'add' : 'delete'](id);
    }
    if (this.#postponed.size === 0) this.#retryMs = FIRST_RETRY_MS;
    else this.#retry ??= setTimeout(() => this.#retryPostponed(), this.#retryMs).unref();
  }

  #retryPostponed(): void {
    this.#retry = undefined;
    this.#retryMs = Math.min(MAX_RETRY_MS, 2 * this.#retryMs);
    this.enqueue([...this.#postponed]);
  }

  #run(work: () => Promise<void>, afterwards: () => unknown): void {
    void work()
      .catch((error: unknown) => this.#fail(error))
      .finally(() => {
        afterwards();
        this.#advance();
        if (this.pending() === 0) this.emit('idle');
      });
  }

  #fail(error: unknown): void {
    if (this.failure) return;
    const isExplained = error instanceof DocsError;
    this.failure = isExplained
      ? error
      : new DocsError(
          'unavailable',
          'Search stopped on an unexpected error. Restart the server; its log has the details.',
        );
    if (!this.#isClosed && !isExplained) logBug(error);
  }
}
