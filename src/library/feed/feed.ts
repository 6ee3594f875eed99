import { EventEmitter } from 'node:events';
import { changedDocuments, versionKey } from '../../folder/document.js';
import { finishesWithin, shouldYield, yieldToEventLoop } from '../../support/async.js';
import { DocsError } from '../../support/errors.js';
import { logBug } from '../../support/log.js';
import type { Library } from '../library.js';
import { FeedQueue } from './queue.js';
import { type Update, updateFor } from './update.js';

/** Anything that is built from the documents' text. */
export interface Index {
  /** Whether it wants to hear of a document. Without this, it hears of all. */
  covers?(id: string): boolean;
  /** The version that it holds of each document, by id. A postponed one has none. */
  versions(): Promise<Map<string, string>>;
  apply(updates: readonly Update[]): Promise<void>;
}

/** One being read, one analysed and one written. */
const TEXT_BATCHES = 3;
/** The pause before postponed documents are tried again. It doubles while any remain. */
const FIRST_RETRY_MS = 30_000;
const MAX_RETRY_MS = 3_600_000;

/** Keeps an index in step with the library: it compares them, queues the differences and retries failures. */
export class Feed extends EventEmitter<{ idle: [] }> {
  /** Set when the index can't work at all. */
  failure: DocsError | undefined;
  /** Whether the first build is over. */
  hasCaughtUp = false;
  readonly #library: Library;
  readonly #index: Index;
  readonly #queue = new FeedQueue((id) => this.#library.get(id)?.size);
  readonly #postponed = new Set<string>();
  readonly #waiters = new Set<() => void>();
  #retryTimer: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  /** How many tasks of each kind are under way. */
  readonly #running = { comparisons: 0, textBatches: 0, conversions: 0 };
  #isClosed = false;

  constructor(library: Library, index: Index) {
    super();
    this.#library = library;
    this.#index = index;
    library.on('change', (changes) => this.enqueue(changedDocuments(changes).map(({ id }) => id)));
    library.on('text', (ids) => this.enqueue(ids));
    this.compare();
  }

  /** How many documents, of all or of `ids`, are still to be tried. */
  pending(ids?: readonly string[]): number {
    if (this.failure) return 0;
    if (this.#running.comparisons > 0) return ids?.length ?? this.#library.size;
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
        if (this.pending(ids) === 0 || this.#isClosed) resolve();
      };
    });
    this.#waiters.add(check);
    this.#advance();
    await finishesWithin(done, ms);
    this.#waiters.delete(check);
  }

  enqueue(ids: readonly string[]): void {
    if (this.failure) return;
    for (const id of ids) this.#add(id);
    this.#queue.hurry(ids);
    this.#advance();
  }

  /** Queues whatever differs between the library and the index. Call it when the index has lost its content. */
  compare(): void {
    this.#run('comparisons', async () => {
      // The index's threads would slow the first scan down.
      await this.#library.scanned();
      const indexed = await this.#index.versions();
      for (const document of await this.#library.listCached()) {
        // A scan's version never equals its file's, so each start looks at what OCR has left to do there.
        if (indexed.get(document.id) !== versionKey(document)) this.#add(document.id);
        indexed.delete(document.id);
        if (shouldYield()) await yieldToEventLoop();
      }
      for (const id of indexed.keys()) this.#queue.add(id);
    });
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#retryTimer);
    this.#advance();
  }

  #add(id: string): void {
    if (this.#index.covers?.(id) ?? true) this.#queue.add(id);
  }

  /** Starts what can be started: batches of text, and one conversion at a time once the text is done. */
  #advance(): void {
    for (const check of this.#waiters) check();
    if (this.#isClosed || this.failure || this.#running.comparisons > 0) return;
    while (this.#running.textBatches < TEXT_BATCHES) {
      const batch = this.#queue.takeText();
      if (batch.length === 0) break;
      this.#run('textBatches', () => this.#write(batch));
    }
    if (this.#running.conversions > 0) return;
    const batch = this.#queue.takeConversion(this.#running.textBatches > 0);
    if (batch.length > 0) this.#run('conversions', () => this.#write(batch));
  }

  async #write(ids: readonly string[]): Promise<void> {
    const updates = await Promise.all(ids.map((id) => this.#updateFor(id)));
    await this.#index.apply(updates);
    for (const { id, entry } of updates) {
      this.#queue.finish(id);
      if (entry?.isPostponed) this.#postponed.add(id);
      else this.#postponed.delete(id);
    }
    if (this.#postponed.size === 0) this.#retryMs = FIRST_RETRY_MS;
    else this.#retryTimer ??= setTimeout(() => this.#retryPostponed(), this.#retryMs).unref();
  }

  async #updateFor(id: string): Promise<Update> {
    const known = this.#library.get(id);
    return known ? updateFor(known, this.#library.reader) : { id };
  }

  #retryPostponed(): void {
    this.#retryTimer = undefined;
    this.#retryMs = Math.min(MAX_RETRY_MS, 2 * this.#retryMs);
    this.enqueue([...this.#postponed]);
  }

  #run(kind: 'comparisons' | 'textBatches' | 'conversions', work: () => Promise<void>): void {
    this.#running[kind]++;
    void work()
      .catch((error: unknown) => this.#fail(error))
      .finally(() => {
        this.#running[kind]--;
        this.#advance();
        if (this.pending() > 0) return;
        this.hasCaughtUp = true;
        this.emit('idle');
      });
  }

  #fail(error: unknown): void {
    if (this.failure) return;
    if (error instanceof DocsError) {
      this.failure = error;
      return;
    }
    this.failure = new DocsError(
      'unavailable',
      'Indexing stopped on an unexpected error. Restart the server; its log has the details.',
    );
    if (!this.#isClosed) logBug(error);
  }
}
