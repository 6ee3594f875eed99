import { Limiter } from '../../support/async.js';
import { DocsError, errorMessage, reasonOf, stopping } from '../../support/errors.js';
import type { DetailLog } from '../../support/log.js';
import { WorkerThread } from '../../support/worker.js';
import type { ModelFiles } from './messages.js';
import { turnOffRuntimeTelemetry } from './runtime.js';

/** The model, as seen from the main thread. It has one thread, and so takes at most one core. */
export class Model {
  readonly #thread = new WorkerThread('model', { resourceLimits: { maxYoungGenerationSizeMb: 8 } });
  readonly #background = new Limiter(1);
  readonly #logDetail: DetailLog;
  #isClosed = false;

  constructor(logDetail: DetailLog) {
    this.#logDetail = logDetail;
  }

  /** Resolves to a name for the model's content. */
  load(files: ModelFiles): Promise<string> {
    turnOffRuntimeTelemetry();
    return this.#call('load', files) as Promise<string>;
  }

  embedQuery(text: string): Promise<Float32Array> {
    return this.#call('embed', text) as Promise<Float32Array>;
  }

  /** Passages queue here, so that a query finds at most one ahead of it. */
  embedPassage(text: string): Promise<Float32Array> {
    return this.#background.run(() => this.embedQuery(text));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#thread.closeAfterCalls();
  }

  async #call(name: 'load' | 'embed', argument: unknown): Promise<unknown> {
    if (this.#isClosed) throw stopping();
    try {
      return await this.#thread.call(name, argument);
    } catch (error) {
      this.#logDetail(`the model: ${errorMessage(error)}`);
      throw new DocsError(
        'unavailable',
        `The model does not run (${reasonOf(error)}). Give --model a sentence embedding model in ONNX form, or delete the downloaded copy from the cache.`,
      );
    }
  }
}
