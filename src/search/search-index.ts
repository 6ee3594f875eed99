import { utimes } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { DocsError, errorMessage, stopping } from '../support/errors.js';
import { keepHeapsSmall } from '../support/heap.js';
import { log, logDetail } from '../support/log.js';
import { WorkerThread } from '../support/worker.js';
import type { Prepared, Update } from './protocol.js';
import type * as Worker from './worker.js';

type Calls = typeof Worker;

const DAY_MS = 24 * 3600 * 1000;
const IS_BUSY = /locked|busy/i;
const BUSY_TRIES = 3;
const BUSY_PAUSE_MS = 200;
const IDLE_MS = 60_000;
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };

/**
 * The index, as seen from the main thread. It is derived data, so any failure is met by starting over:
 * first with a new cache, then in memory. Only when that fails too is search unavailable.
 */
export class SearchIndex {
  /** Why the cache is not in use, though one was asked for. */
  cacheFailure: string | undefined;
  // Analysing and writing take about as long as each other, so each has a thread.
  readonly #database = new WorkerThread('search', { resourceLimits: HEAP });
  readonly #analyser = new WorkerThread('analyse', { idleMs: IDLE_MS, resourceLimits: HEAP });
  readonly #fallbacks: Array<Parameters<Calls['open']>[0]>;
  readonly #onReset: () => void;
  readonly #keepInUse: NodeJS.Timeout | undefined;
  readonly #underway = new Set<Promise<unknown>>();
  #opening: Promise<void>;
  #isClosed = false;

  /** `onReset` is called when the index has lost its content. */
  constructor(directory: string | undefined, onReset: () => void) {
    this.#fallbacks = [{ directory: undefined, discard: undefined }];
    if (directory) {
      this.#fallbacks.unshift({ directory, discard: undefined }, { directory, discard: directory });
      const touch = (): void => void utimes(directory, new Date(), new Date()).catch(() => {});
      this.#keepInUse = setInterval(touch, DAY_MS).unref();
    }
    keepHeapsSmall();
    this.#onReset = onReset;
    this.#opening = this.#openNext(undefined);
  }

  async call<Name extends Exclude<keyof Calls, 'open'>>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
  ): Promise<ReturnType<Calls[Name]>> {
    for (;;) {
      const opening = this.#opening;
      await opening;
      try {
        return (await this.#run(name, argument)) as ReturnType<Calls[Name]>;
      } catch (error) {
        if (opening !== this.#opening) continue;
        this.#opening = this.#openNext(error);
        this.#onReset();
      }
    }
  }

  async apply(updates: readonly Update[]): Promise<void> {
    await this.call('update', await this.#prepare(updates));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#keepInUse);
    // Ending a thread while it is inside the native module can abort the whole process.
    await Promise.allSettled(this.#underway);
    await Promise.all([this.#database.close(), this.#analyser.close()]);
  }

  /** A document that exhausts the analyser is indexed by name, and costs the others nothing. */
  async #prepare(updates: readonly Update[]): Promise<Prepared[]> {
    const analyse = (some: readonly Update[]): Promise<Prepared[]> =>
      this.#isClosed
        ? Promise.reject(stopping())
        : (this.#analyser.call('default', some) as Promise<Prepared[]>);
    const alone = (update: Update): Promise<Prepared[]> =>
      analyse([update]).catch(() =>
        analyse([update.source ? { ...update, source: { kind: 'name-only' } } : update]),
      );
    return analyse(updates).catch(async () => (await Promise.all(updates.map(alone))).flat());
  }

  /** Another server holding the cache is no reason to throw it away. */
  async #run(name: keyof Calls, argument: unknown): Promise<unknown> {
    for (let tries = 1; ; tries++) {
      if (this.#isClosed) throw stopping();
      const call = this.#database.call(name, argument);
      this.#underway.add(call);
      try {
        return await call;
      } catch (error) {
        if (tries === BUSY_TRIES || !IS_BUSY.test(errorMessage(error))) throw error;
        // Servers that create one cache at the same moment are refused without SQLite's usual wait.
        await delay(BUSY_PAUSE_MS);
      } finally {
        this.#underway.delete(call);
      }
    }
  }

  async #openNext(cause: unknown): Promise<void> {
    if (this.#isClosed) throw stopping();
    const reason = cause === undefined ? undefined : withoutPaths(errorMessage(cause));
    const place = this.#fallbacks.shift();
    if (!place) {
      throw new DocsError(
        'unavailable',
        `Search is unavailable: its native SQLite module (libsql) does not load or run on this system (${reason}). Reinstall docs-mcp here with optional dependencies, or use list_documents and read_document.`,
      );
    }
    if (place.discard) logDetail(`rebuilding the search cache (${reason})`);
    try {
      await this.#run('open', place);
    } catch (error) {
      return this.#openNext(error);
    }
    if (place.directory || !reason) return;
    this.cacheFailure = reason;
    log(
      `The search cache can't be used (${reason}), so the index is kept in memory. Free some disk space or set XDG_CACHE_HOME to a writable folder.`,
    );
  }
}

/** The reason is shown to clients, so it ends before the first path. */
function withoutPaths(message: string): string {
  return message.replace(/(?:\n|(?<![\w@])(?:[A-Za-z]:\\|[/\\])).*/s, '').replace(/[\s:'"]+$/, '');
}
