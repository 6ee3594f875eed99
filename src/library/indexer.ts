import { EventEmitter } from 'node:events';
import { changedDocuments, versionKey } from '../folder/document.js';
import type { Update } from '../search/protocol.js';
import { SearchIndex } from '../search/search-index.js';
import { breathe, finishesWithin, isSliceSpent } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { logBug } from '../support/log.js';
import { IndexQueue } from './index-queue.js';
import type { IndexSources } from './index-sources.js';
import type { Shelf } from './shelf.js';

/** One being read, one analysed and one written. */
const TEXT_BATCHES = 3;
/** The pause before postponed documents are tried again. It doubles while any remain. */
const FIRST_RETRY_MS = 30_000;
const MAX_RETRY_MS = 3_600_000;

/** Keeps the search index in step with the shelf. */
export class Indexer extends EventEmitter<{ idle: [] }> {
  readonly index: SearchIndex;
  /** Set when search can't work at all. */
  failure: DocsError | undefined;
  /** Whether the first build is over. */
  hasCaughtUp = false;
  readonly #shelf: Shelf;
  readonly #sources: IndexSources;
  readonly #queue = new IndexQueue((id) => this.#shelf.get(id)?.size);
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
    return this.#queue.count(ids);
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
        if (ids) this.#queue.hurry(ids);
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
    for (const id of ids) this.#queue.add(id);
    this.#queue.hurry(ids);
    this.#advance();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    await this.index.close();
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
          if (indexed.get(document.id) !== versionKey(document)) this.#queue.add(document.id);
          indexed.delete(document.id);
          if (isSliceSpent()) await breathe();
        }
        for (const id of indexed.keys()) this.#queue.add(id);
      },
      () => this.#comparisons--,
    );
  }

  /** Starts what can be started: batches of text, and one conversion at a time once the text is done. */
  #advance(): void {
    for (const check of this.#waiters) check();
    if (this.#isClosed || this.failure || this.#comparisons > 0) return;
    while (this.#textBatches < TEXT_BATCHES) {
      const batch = this.#queue.takeText();
      if (batch.length === 0) break;
      this.#textBatches++;
      this.#run(
        () => this.#write(batch),
        () => this.#textBatches--,
      );
    }
    if (this.#isConverting) return;
    const batch = this.#queue.takeConversion(this.#textBatches > 0);
    if (batch.length === 0) return;
    this.#isConverting = true;
    this.#run(
      () => this.#write(batch),
      () => (this.#isConverting = false),
    );
  }

  async #write(ids: readonly string[]): Promise<void> {
    const updates: Update[] = await Promise.all(ids.map((id) => this.#sources.updateFor(id)));
    await this.index.apply(updates);
    for (const { id, source } of updates) {
      this.#queue.finish(id);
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
        if (this.pending() > 0) return;
        this.hasCaughtUp = true;
        this.emit('idle');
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
