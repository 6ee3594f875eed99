import type { Document } from '../folder/document.js';
import { breathe, forEachLimited, isSliceSpent, Limiter } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { countCodePoints } from '../support/unicode.js';
import { decode } from '../text/decode.js';
import { fileTypeOf } from '../text/file-types.js';
import type { Shelf } from './shelf.js';

/** Each document's length in code points, or null where it has none or could not be read. */
export class Lengths {
  readonly #shelf: Shelf;
  readonly #encodingOf: (id: string) => string;
  readonly #known = new WeakMap<Document, number | null>();
  // Later callers find the first one's results.
  readonly #oneAtATime = new Limiter(1);

  constructor(shelf: Shelf, encodingOf: (id: string) => string) {
    this.#shelf = shelf;
    this.#encodingOf = encodingOf;
  }

  /** In the order of `documents`. */
  of(documents: readonly Document[], cancel?: AbortSignal): Promise<Array<number | null>> {
    return this.#oneAtATime.run(async () => {
      await forEachLimited(documents, 4, async (document) => {
        cancel?.throwIfAborted();
        if (!this.#known.has(document) && !fileTypeOf(document.id).isBinary) await this.#measure(document);
        if (isSliceSpent()) await breathe();
      });
      return documents.map((document) => this.#known.get(document) ?? null);
    });
  }

  async #measure(document: Document): Promise<void> {
    try {
      const content = await this.#shelf.read(document.id, 'background');
      if (!content) return;
      const text = decode(content.bytes, this.#encodingOf(document.id));
      this.#known.set(document, text === undefined ? null : countCodePoints(text));
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
    }
  }
}
