import { EventEmitter } from 'node:events';
import { Limiter } from '../../support/async.js';
import { errorCode, errorMessage, stopping } from '../../support/errors.js';
import type { DetailLog } from '../../support/log.js';
import { WorkerThread } from '../../support/worker.js';
import { CONVERSION_MEMORY_MIB, type ConversionFailure, PARSER_CRASHED } from './job.js';
import type * as Worker from './worker.js';

type Tasks = typeof Worker;
type ResultOf<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

const WORKERS = 2;
const IDLE_MS = 10_000;

export interface ConversionLimits {
  readonly timeoutMs: number;
  readonly memoryMiB: number;
}

const LIMITS: ConversionLimits = { timeoutMs: 30_000, memoryMiB: CONVERSION_MEMORY_MIB };

/** Runs conversions in worker threads, where they can be limited and stopped. */
export class Converter extends EventEmitter<{ starting: [] }> {
  readonly #logDetail: DetailLog;
  readonly #limits: ConversionLimits;
  // Taken first, so that the time limit does not count the wait for a worker.
  readonly #turns = new Limiter(WORKERS);
  readonly #idle: WorkerThread[] = [];
  readonly #closing = new AbortController();

  constructor(logDetail: DetailLog, limits = LIMITS) {
    super();
    this.#logDetail = logDetail;
    this.#limits = limits;
  }

  /** Rejects only when cancelled. */
  run<Task extends keyof Tasks>(
    task: Task,
    job: Parameters<Tasks[Task]>[0],
    cancel?: AbortSignal,
  ): Promise<ResultOf<Task> | ConversionFailure> {
    const stop = cancel ? AbortSignal.any([this.#closing.signal, cancel]) : this.#closing.signal;
    return this.#turns.run<ResultOf<Task> | ConversionFailure>(
      async (): Promise<ResultOf<Task> | ConversionFailure> => {
        stop.throwIfAborted();
        this.emit('starting');
        const timeout = AbortSignal.timeout(this.#limits.timeoutMs);
        const resourceLimits = { maxOldGenerationSizeMb: this.#limits.memoryMiB };
        const worker = this.#idle.pop() ?? new WorkerThread('convert', { idleMs: IDLE_MS, resourceLimits });
        try {
          const result = await worker.call(task, job, AbortSignal.any([stop, timeout]));
          this.#idle.push(worker);
          return result as ResultOf<Task>;
        } catch (error) {
          // A parser that has crashed is not to be trusted with another file.
          void worker.close();
          stop.throwIfAborted();
          this.#logDetail(`${task} task: ${errorMessage(error)}`);
          return timeout.aborted ? this.#timedOut() : this.#crashed(error);
        }
      },
    );
  }

  async close(): Promise<void> {
    this.#closing.abort(stopping());
    await Promise.all(this.#idle.splice(0).map((worker) => worker.close()));
  }

  #timedOut(): ConversionFailure {
    const seconds = this.#limits.timeoutMs / 1000;
    return {
      problem: 'timeout',
      reason: `was not converted within the time limit of ${seconds} s. Split it into smaller files.`,
    };
  }

  #crashed(error: unknown): ConversionFailure {
    // A trap in WebAssembly can also escape the job, and end the thread.
    const isTrap = error instanceof Error && error.name === 'RuntimeError';
    const isOutOfMemory = errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
    if (isTrap || isOutOfMemory || errorMessage(error).startsWith(PARSER_CRASHED)) {
      return {
        problem: 'too-large',
        reason: `could not be converted: it is too large for the memory limit of ${this.#limits.memoryMiB} MiB, or damaged. Split it, or save it again.`,
      };
    }
    return {
      problem: 'unavailable',
      reason:
        'could not be converted, because the converter did not start. Try again; if it lasts, reinstall docs-mcp.',
    };
  }
}
