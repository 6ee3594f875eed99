import type { ResourceLimits } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { errorMessage } from './errors.js';
import { logDetail } from './log.js';
import { packageFile } from './package.js';

export interface WorkerOptions {
  /** Without it, the thread and its state stay until `close`. */
  readonly idleMs?: number;
  readonly resourceLimits: ResourceLimits;
}

/** One thread that runs the functions of one of our worker modules, a call at a time. */
export class WorkerThread {
  readonly #filename: string;
  readonly #pool: Tinypool;
  readonly #waiting = new Set<(error: unknown) => void>();

  constructor(module: 'convert' | 'analyse' | 'search', { idleMs, resourceLimits }: WorkerOptions) {
    // Given with each call, not to the pool: a module that fails to load then fails the call.
    this.#filename = packageFile(`dist/lib/${module}-worker.js`);
    this.#pool = new Tinypool({
      minThreads: idleMs === undefined ? 1 : 0,
      maxThreads: 1,
      idleTimeout: idleMs ?? 0,
      resourceLimits,
      // Waiting on atomics blocks the thread's event loop, and with it the freeing of native memory.
      useAtomics: false,
    });
    // The pool would leave calls waiting for good when its thread can't start.
    this.#pool.on('error', (error) => {
      logDetail(`${module} worker: ${errorMessage(error)}`);
      for (const fail of this.#waiting) fail(error);
    });
  }

  /** Aborting ends the thread, whatever it is doing. */
  call(name: string, argument: unknown, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      void this.#pool
        .run(argument, { filename: this.#filename, name, signal })
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  async close(): Promise<void> {
    await this.#pool.destroy().catch(() => {});
  }
}
