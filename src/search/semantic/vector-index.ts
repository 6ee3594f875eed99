import type { Index, Update } from '../../library/feed/update.js';
import { stopping } from '../../support/errors.js';
import type { DetailLog } from '../../support/log.js';
import { WorkerThread } from '../../support/worker.js';
import { IndexConnection } from '../sqlite/connection.js';
import { HEAP } from '../sqlite/thread.js';
import type { Passage, SplitUpdate, StoredPassage } from './messages.js';
import type { Model } from './model.js';
import type * as Worker from './vectors-worker.js';

/** Vectors are saved this many at a time, so that a restart loses about a second. */
const SAVED_TOGETHER = 16;
const IDLE_MS = 20_000;

/** The passages' vectors, as seen from the main thread. */
export class VectorIndex implements Index {
  /** About a second of work. */
  readonly batchBytes = 30_000;
  readonly connection: IndexConnection<typeof Worker>;
  readonly #model: Model;
  readonly #splitter = new WorkerThread('passages', { idleMs: IDLE_MS, resourceLimits: HEAP });
  #isClosed = false;

  constructor(model: Model, path: string | undefined, logDetail: DetailLog) {
    this.#model = model;
    this.connection = new IndexConnection('vectors', path, logDetail);
  }

  get sharedPath(): string | undefined {
    return this.connection.pathInUse;
  }

  async versions(ids?: readonly string[]): Promise<Map<string, string>> {
    return new Map(await this.connection.call('versions', ids));
  }

  async apply(updates: readonly Update[]): Promise<boolean> {
    if (this.#isClosed) throw stopping();
    const split = (await this.#splitter.call('default', updates)) as SplitUpdate[];
    const passages = split.flatMap(({ entry }) => entry?.passages ?? []);
    await this.#embedMissing(passages);
    return this.connection.call('saveDocuments', split.map(withoutTexts));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.connection.close(), this.#splitter.close()]);
  }

  async #embedMissing(passages: readonly Passage[]): Promise<void> {
    const texts = new Map(passages.map(({ hash, text }) => [hash, text]));
    const missing = await this.connection.call('missing', [...texts.keys()]);
    for (let start = 0; start < missing.length; start += SAVED_TOGETHER) {
      const vectors = new Map<string, Float32Array>();
      // Another batch may have had the same passages since.
      const stillMissing = await this.connection.call(
        'missing',
        missing.slice(start, start + SAVED_TOGETHER),
      );
      for (const hash of stillMissing) {
        vectors.set(hash, await this.#model.embedPassage(texts.get(hash) as string));
      }
      await this.connection.call('addVectors', vectors);
    }
  }
}

function withoutTexts({ id, entry }: SplitUpdate): SplitUpdate<StoredPassage> {
  if (!entry) return { id };
  return {
    id,
    entry: { ...entry, passages: entry.passages.map(({ hash, start, end }) => [hash, start, end]) },
  };
}
