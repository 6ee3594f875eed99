import type { Document } from '../folder/document.js';
import { forEachLimited, Limiter, shouldYield, yieldToEventLoop } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { countCodePoints } from '../support/unicode.js';
import { fileTypeOf } from '../text/file-types.js';
import type { Reader } from './reader.js';

/** Each document's length in code points, or null where it has none or could not be read. */
export class Lengths {
  readonly #reader: Reader;
  readonly #known = new WeakMap<Document, number | null>();
  // A second caller waits, and then finds the lengths already measured.
  readonly #oneAtATime = new Limiter(1);

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  /** In the order of `documents`. */
  of(documents: readonly Document[], cancel?: AbortSignal): Promise<Array<number | null>> {
    return this.#oneAtATime.run(async () => {
      await forEachLimited(documents, 4, async (document) => {
        cancel?.throwIfAborted();
        const { isBinary, format } = fileTypeOf(document.id);
        if (!this.#known.has(document) && (!isBinary || format?.mayBeText)) await this.#measure(document);
        if (shouldYield()) await yieldToEventLoop();
      });
      return documents.map((document) => this.#known.get(document) ?? null);
    });
  }

  async #measure(document: Document): Promise<void> {
    try {
      const file = await this.#reader.file(document.id, 'background');
      if (!file) return;
      const { text } = this.#reader.contentOf(file);
      this.#known.set(document, text === undefined ? null : countCodePoints(text));
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
    }
  }
}
