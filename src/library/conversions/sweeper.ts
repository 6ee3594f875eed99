import type { Document } from '../../folder/document.js';
import { Limiter } from '../../support/async.js';
import { logBug } from '../../support/log.js';
import type { DocumentSet } from '../document-set.js';
import type { TextStore } from './text-store.js';

/** Long enough for both halves of a move to have been seen. */
const DELAY_MS = 2000;

/** Drops the converted text of documents that are gone, changed or hidden. */
export class Sweeper {
  readonly #store: TextStore;
  readonly #documents: DocumentSet;
  readonly #link: (document: Document) => Promise<void>;
  readonly #oneAtATime = new Limiter(1);
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** `link` reads a document and links it to its text in the store. */
  constructor(store: TextStore, documents: DocumentSet, link: (document: Document) => Promise<void>) {
    this.#store = store;
    this.#documents = documents;
    this.#link = link;
  }

  schedule(): void {
    if (this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.sweep().catch(logBug);
    }, DELAY_MS).unref();
  }

  sweep(): Promise<void> {
    return this.#oneAtATime.run(async () => {
      // Before the first scan is done, every document would seem to be gone.
      if (!this.#documents.isScanned) return;
      await this.#store.dropOutdatedLinks((id) => this.#documents.get(id));
      const unlinked = await this.#store.unlinked();
      const sizes = new Set(unlinked.values());
      // A renamed or touched file has kept its size, so only files of these sizes can own such a text.
      const candidates = sizes.size === 0 ? [] : this.#documents.all.filter(({ size }) => sizes.has(size));
      for (const document of candidates) {
        if (this.#isClosed) return;
        if ((await this.#store.linkedKey(document)) === undefined) await this.#link(document);
      }
      await this.#store.prune(new Set(unlinked.keys()));
      await this.#store.saveLinks();
    });
  }

  /** A command may end before the delay does, so a sweep that is due runs now, as far as it needs no reading. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    if (this.#timer) await this.sweep();
    await this.#oneAtATime.run(() => this.#store.saveLinks());
  }
}
