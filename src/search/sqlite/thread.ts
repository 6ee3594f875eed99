import { setTimeout as delay } from 'node:timers/promises';
import { stopping } from '../../support/errors.js';
import { type WorkerModule, WorkerThread } from '../../support/worker.js';
import { isBusy } from './faults.js';

export const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };
const BUSY_PAUSE_MS = 50;
/** A program that holds the lock this long without writing anything is suspended or stuck. */
const MAX_LOCKED_MS = 5000;

/** The thread that runs SQLite. */
export class IndexThread {
  readonly #thread: WorkerThread;
  #hasStarted = false;
  #closing: Promise<void> | undefined;

  constructor(module: WorkerModule) {
    this.#thread = new WorkerThread(module, { resourceLimits: HEAP });
  }

  async run(name: string, argument?: unknown): Promise<unknown> {
    if (this.#closing) throw stopping();
    this.#hasStarted = true;
    return this.#thread.call(name, argument);
  }

  /** Waits for the lock for as long as its holder is seen to write. */
  async runWhenFree(name: string, argument: unknown): Promise<unknown> {
    let seenState: unknown;
    let seenAt = performance.now();
    for (;;) {
      try {
        return await this.run(name, argument);
      } catch (error) {
        if (!isBusy(error)) throw error;
        const state = await this.run('state').catch(() => undefined);
        if (state !== seenState) seenAt = performance.now();
        seenState = state;
        if (performance.now() - seenAt > MAX_LOCKED_MS) throw error;
      }
      await delay(BUSY_PAUSE_MS);
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  #end(): Promise<void> {
    // Whether or not the database closes cleanly, the thread ends after this call.
    if (this.#hasStarted) this.run('close').catch(() => {});
    return this.#thread.closeAfterCalls();
  }
}
