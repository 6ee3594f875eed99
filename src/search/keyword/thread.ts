import { setTimeout as delay } from 'node:timers/promises';
import { stopping } from '../../support/errors.js';
import { WorkerThread } from '../../support/worker.js';
import { isBusy } from './faults.js';
import type * as Worker from './worker.js';

export type Calls = typeof Worker;

export const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };
const BUSY_PAUSE_MS = 50;
/** A program that holds the lock this long without writing anything is suspended or stuck. */
const MAX_LOCKED_MS = 5000;

/** The thread that runs SQLite. */
export class IndexThread {
  readonly #thread = new WorkerThread('search', { resourceLimits: HEAP });
  readonly #underway = new Set<Promise<unknown>>();
  #hasStarted = false;
  #closing: Promise<void> | undefined;

  async run(name: keyof Calls, argument?: unknown): Promise<unknown> {
    if (this.#closing) throw stopping();
    this.#hasStarted = true;
    const call = this.#thread.call(name, argument);
    this.#underway.add(call);
    return call.finally(() => this.#underway.delete(call));
  }

  /** Waits for the lock for as long as its holder is seen to write. */
  async runWhenFree(name: keyof Calls, argument: unknown): Promise<unknown> {
    let seenVersion: unknown;
    let seenAt = performance.now();
    for (;;) {
      try {
        return await this.run(name, argument);
      } catch (error) {
        if (!isBusy(error)) throw error;
        const dataVersion = await this.run('dataVersion').catch(() => undefined);
        if (dataVersion !== seenVersion) seenAt = performance.now();
        seenVersion = dataVersion;
        if (performance.now() - seenAt > MAX_LOCKED_MS) throw error;
      }
      await delay(BUSY_PAUSE_MS);
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  async #end(): Promise<void> {
    const closed = this.#hasStarted && this.run('close');
    // Ending a thread while it is inside libsql would abort the whole process.
    await Promise.allSettled([...this.#underway, closed]);
    await this.#thread.close();
  }
}
