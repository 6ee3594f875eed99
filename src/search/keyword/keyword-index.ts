import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Index } from '../../library/feed/feed.js';
import type { Update } from '../../library/feed/update.js';
import { DocsError, errorMessage, stopping } from '../../support/errors.js';
import { type DetailLog, log } from '../../support/log.js';
import { WorkerThread } from '../../support/worker.js';
import type { FeedbackRequest } from './feedback.js';
import type { Prepared, Ranking, RankRequest } from './messages.js';
import type * as Worker from './worker.js';

type Calls = typeof Worker;

const IS_BUSY = /locked|busy/i;
const BUSY_TRIES = 3;
const BUSY_PAUSE_MS = 200;
const IDLE_MS = 60_000;
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };

/**
 * The index, as seen from the main thread. It is derived data, so any failure is met by starting over:
 * first with a new cache, then in memory. Only when that fails too is search unavailable.
 */
export class KeywordIndex extends EventEmitter<{ reset: [] }> implements Index {
  /** Why the cache is not in use, though one was asked for. */
  cacheFailure: string | undefined;
  // Analysing and writing take about as long as each other, so each has a thread.
  readonly #database = new WorkerThread('search', { resourceLimits: HEAP });
  readonly #analyser = new WorkerThread('analyse', { idleMs: IDLE_MS, resourceLimits: HEAP });
  readonly #fallbacks: Worker.Opening[];
  readonly #logDetail: DetailLog;
  readonly #underway = new Set<Promise<unknown>>();
  #opening: Promise<void> | undefined;
  #isClosed = false;

  constructor(directory: string | undefined, logDetail: DetailLog) {
    super();
    this.#fallbacks = directory ? [{ directory }, { directory, startOver: true }, {}] : [{}];
    this.#logDetail = logDetail;
  }

  async versions(): Promise<Map<string, string>> {
    const versions = new Map<string, string>();
    let after: number | undefined = 0;
    while (after !== undefined) {
      const page: ReturnType<Calls['list']> = await this.#call('list', after);
      for (const { id, version } of page.documents) versions.set(id, version);
      after = page.last;
    }
    return versions;
  }

  async apply(updates: readonly Update[]): Promise<void> {
    await this.#call('update', await this.#prepare(updates));
  }

  search(request: RankRequest): Promise<Ranking> {
    return this.#call('search', request);
  }

  likeness(request: FeedbackRequest): Promise<Map<number, number>> {
    return this.#call('compare', request);
  }

  /** For each word that no document holds, what it may be a slip for. */
  respell(words: readonly string[]): Promise<string[][]> {
    return this.#call('respell', words);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // Ending a thread while it is inside the native module can abort the whole process.
    await Promise.allSettled(this.#underway);
    await Promise.all([this.#database.close(), this.#analyser.close()]);
  }

  /** When a call fails, the next fallback is opened, `reset` is raised, and the call is made again. */
  async #call<Name extends Exclude<keyof Calls, 'open'>>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
  ): Promise<ReturnType<Calls[Name]>> {
    for (;;) {
      this.#opening ??= this.#openNext(undefined);
      const opening: Promise<void> = this.#opening;
      await opening;
      try {
        return (await this.#run(name, argument)) as ReturnType<Calls[Name]>;
      } catch (error) {
        if (this.#isClosed) throw stopping();
        const isAlreadyReopening = opening !== this.#opening;
        if (isAlreadyReopening) continue;
        this.#opening = this.#openNext(error);
        this.emit('reset');
      }
    }
  }

  /** A document that exhausts the analyser is indexed by name, and costs the others nothing. */
  async #prepare(updates: readonly Update[]): Promise<Prepared[]> {
    if (this.#isClosed) throw stopping();
    try {
      return (await this.#analyser.call('default', updates)) as Prepared[];
    } catch (error) {
      if (updates.length > 1) {
        const oneByOne = await Promise.all(updates.map((update) => this.#prepare([update])));
        return oneByOne.flat();
      }
      const [{ id, entry }] = updates as [Update];
      if (!entry?.content) throw error;
      return this.#prepare([{ id, entry: { ...entry, content: undefined } }]);
    }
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
    const fallback = this.#fallbacks.shift();
    if (!fallback) {
      throw new DocsError(
        'unavailable',
        `Search is unavailable: its native SQLite module (libsql) does not load or run on this system (${reason}). Reinstall docs-mcp here with optional dependencies, or use list_documents and read_document.`,
      );
    }
    if (fallback.startOver) this.#logDetail(`rebuilding the search cache (${reason})`);
    try {
      await this.#run('open', fallback);
    } catch (error) {
      return this.#openNext(error);
    }
    if (fallback.directory || !reason) return;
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
