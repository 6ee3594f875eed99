import { setFlagsFromString } from 'node:v8';
import { Limiter } from '../../support/async.js';
import { errorCode, errorMessage, stopping } from '../../support/errors.js';
import { MIB, quote } from '../../support/format.js';
import { logDetail } from '../../support/log.js';
import { WorkerThread } from '../../support/worker.js';
import { type ConversionJob, type ConversionResult, PARSER_CRASHED } from './job.js';

const WORKERS = 2;
const IDLE_MS = 10_000;
const WASM_PAGE_BYTES = 65_536;

export interface ConversionLimits {
  readonly timeoutMs: number;
  /** For the JavaScript heap, and again for a parser's WebAssembly memory. */
  readonly memoryMiB: number;
}

/** Runs conversions in worker threads, where they can be limited and stopped. */
export class Converter {
  readonly #limits: ConversionLimits;
  // Taken first, so that the time limit does not count the wait for a worker.
  readonly #turns = new Limiter(WORKERS);
  readonly #idle: WorkerThread[] = [];
  readonly #closing = new AbortController();

  constructor(limits: ConversionLimits = { timeoutMs: 30_000, memoryMiB: 1024 }) {
    this.#limits = limits;
    // A worker's resourceLimits don't cover WebAssembly memory.
    setFlagsFromString(`--wasm-max-mem-pages=${(limits.memoryMiB * MIB) / WASM_PAGE_BYTES}`);
  }

  /** Rejects only when cancelled. */
  convert(job: ConversionJob, cancel?: AbortSignal): Promise<ConversionResult> {
    return this.#turns.run(async () => {
      const stops = [this.#closing.signal, ...(cancel ? [cancel] : [])];
      for (const signal of stops) signal.throwIfAborted();
      const running = new AbortController();
      const stop = (): void => running.abort();
      const timer = setTimeout(stop, this.#limits.timeoutMs);
      for (const signal of stops) signal.addEventListener('abort', stop);
      const resourceLimits = { maxOldGenerationSizeMb: this.#limits.memoryMiB };
      const worker = this.#idle.pop() ?? new WorkerThread('convert', { idleMs: IDLE_MS, resourceLimits });
      try {
        const result = (await worker.call('default', job, running.signal)) as ConversionResult;
        this.#idle.push(worker);
        return result;
      } catch (error) {
        // A parser that has crashed is not to be trusted with another file.
        void worker.close();
        for (const signal of stops) signal.throwIfAborted();
        logDetail(`converting ${job.id}: ${errorMessage(error)}`);
        return this.#failure(job.id, running.signal.aborted, error);
      } finally {
        clearTimeout(timer);
        for (const signal of stops) signal.removeEventListener('abort', stop);
      }
    });
  }

  async close(): Promise<void> {
    this.#closing.abort(stopping());
    await Promise.all(this.#idle.splice(0).map((worker) => worker.close()));
  }

  #failure(id: string, isLate: boolean, error: unknown): ConversionResult {
    // A trap in WebAssembly can also escape the job, and end the thread.
    const isTrap = error instanceof Error && error.name === 'RuntimeError';
    const isFilesFault =
      isTrap ||
      errorMessage(error).startsWith(PARSER_CRASHED) ||
      errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
    if (!isLate && !isFilesFault) {
      const message = `${quote(id)} could not be converted, because the converter did not start. Try again; if it lasts, reinstall docs-mcp.`;
      return { problem: 'unavailable', message };
    }
    const { timeoutMs, memoryMiB } = this.#limits;
    return isLate
      ? {
          problem: 'timeout',
          message: `Converting ${quote(id)} was stopped at the time limit of ${timeoutMs / 1000} s. Split it into smaller files.`,
        }
      : {
          problem: 'too-large',
          message: `${quote(id)} could not be converted: it is too large for the memory limit of ${memoryMiB} MiB, or damaged. Split it, or save it again.`,
        };
  }
}
