import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { DocsError, errorMessage, stopping } from '../../support/errors.js';
import { type DetailLog, log } from '../../support/log.js';
import { WorkerThread } from '../../support/worker.js';
import { adviceFor, isBusy, isDamage, reasonOf } from './faults.js';
import type * as Worker from './worker.js';

type Calls = typeof Worker;

export const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };
const BUSY_PAUSE_MS = 50;
/** A program that holds the lock this long without writing anything is suspended or stuck. */
const MAX_LOCKED_MS = 5000;
/** A cache that is damaged again this soon is on a bad disk, or shared with another version of docs-mcp. */
const MIN_MS_BETWEEN_REBUILDS = 60_000;
const LOCKED_RETRY_MS = 1000;
/** Only writing shows whether a full disk has room again, and that starts the index over. So this pause doubles. */
const FIRST_RETRY_MS = 30_000;
const MAX_RETRY_MS = 3_600_000;

/**
 * The thread that holds the index, and where it holds it. A damaged cache is built again. One that is locked or can't be
 * written is left as it is, and an index in memory stands in until it can be used. Each move raises `reset`.
 */
export class IndexConnection extends EventEmitter<{ reset: [] }> {
  /** Why the cache is not in use, though one was asked for. */
  cacheFailure: string | undefined;
  /** The cache that is in use, if any. */
  directoryInUse: string | undefined;
  readonly #directory: string | undefined;
  readonly #logDetail: DetailLog;
  readonly #thread = new WorkerThread('search', { resourceLimits: HEAP });
  readonly #underway = new Set<Promise<unknown>>();
  #opening: Promise<void> | undefined;
  #rebuiltAt = Number.NEGATIVE_INFINITY;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(directory: string | undefined, logDetail: DetailLog) {
    super();
    this.#directory = directory;
    this.#logDetail = logDetail;
  }

  /** A call that fails is made again, on whatever takes the index's place. */
  async call<Name extends keyof Calls>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
  ): Promise<ReturnType<Calls[Name]>> {
    for (;;) {
      this.#opening ??= this.#open({ directory: this.#directory });
      const opening: Promise<void> = this.#opening;
      await opening;
      try {
        return (await this.#runWhenFree(name, argument)) as ReturnType<Calls[Name]>;
      } catch (error) {
        if (this.#isClosed) throw stopping();
        const isAlreadyReopening = opening !== this.#opening;
        if (isAlreadyReopening) continue;
        this.#opening = this.#recover(error);
        this.emit('reset');
      }
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#retryTimer);
    if (this.#opening && !this.#isClosed) this.#run('close', undefined).catch(() => {});
    this.#isClosed = true;
    // Ending a thread while it is inside the native module can abort the whole process.
    await Promise.allSettled(this.#underway);
    await this.#thread.close();
  }

  async #open(opening: Worker.Opening): Promise<void> {
    this.directoryInUse = opening.directory;
    await this.#runWhenFree('open', opening).catch((error: unknown) => this.#recover(error));
  }

  async #recover(error: unknown): Promise<void> {
    if (this.#isClosed) throw stopping();
    const reason = reasonOf(error);
    if (!this.directoryInUse) {
      clearTimeout(this.#retryTimer);
      throw new DocsError(
        'unavailable',
        `Search is unavailable: its native SQLite module (libsql) does not load or run on this system (${reason}). Reinstall docs-mcp here with optional dependencies, or use list_documents and read_document.`,
      );
    }
    if (isDamage(error) && performance.now() - this.#rebuiltAt > MIN_MS_BETWEEN_REBUILDS) {
      this.#rebuiltAt = performance.now();
      this.#logDetail(`rebuilding the search cache (${reason})`);
      return this.#open({ directory: this.#directory, startOver: true });
    }
    await this.#open({});
    this.cacheFailure = reason;
    log(
      `The search cache can't be used (${reason}), so the index is kept in memory until it can. ${adviceFor(error)}`,
    );
    this.#retryLater(error);
  }

  #retryLater(error: unknown): void {
    if (this.#isClosed) return;
    const pauseMs = isBusy(error) ? LOCKED_RETRY_MS : this.#retryMs;
    if (!isBusy(error)) this.#retryMs = Math.min(MAX_RETRY_MS, 2 * this.#retryMs);
    this.#retryTimer = setTimeout(() => void this.#returnToCache(), pauseMs).unref();
  }

  async #returnToCache(): Promise<void> {
    try {
      await this.#run('open', { directory: this.#directory, mustWrite: true });
    } catch (error) {
      this.#logDetail(`the search cache still can't be used (${errorMessage(error)})`);
      return this.#retryLater(error);
    }
    this.directoryInUse = this.#directory;
    this.cacheFailure = undefined;
    log('The search cache is in use again.');
    this.emit('reset');
  }

  /** Waits for the lock for as long as its holder is seen to write. */
  async #runWhenFree(name: keyof Calls, argument: unknown): Promise<unknown> {
    let seenVersion: unknown;
    let seenAt = performance.now();
    for (;;) {
      try {
        return await this.#run(name, argument);
      } catch (error) {
        if (!isBusy(error)) throw error;
        const dataVersion = await this.#run('dataVersion', undefined).catch(() => undefined);
        if (dataVersion !== seenVersion) seenAt = performance.now();
        seenVersion = dataVersion;
        if (performance.now() - seenAt > MAX_LOCKED_MS) throw error;
      }
      await delay(BUSY_PAUSE_MS);
    }
  }

  async #run(name: keyof Calls, argument: unknown): Promise<unknown> {
    if (this.#isClosed) throw stopping();
    const call = this.#thread.call(name, argument);
    this.#underway.add(call);
    return call.finally(() => this.#underway.delete(call));
  }
}
