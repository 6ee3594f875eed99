import type { Document } from '../folder/document.js';
import type { FileContent } from '../folder/read.js';
import { finishesWithin } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';
import { type DocumentText, decode, decodeOrExplain, notText } from '../text/decode.js';
import { blobTypeOf, fileTypeOf } from '../text/file-types.js';
import { refuseLfsPointer } from '../text/placeholders.js';
import type { Conversions } from './conversions.js';
import { nearMatches } from './matching.js';
import type { Shelf } from './shelf.js';

/** A file as it is. */
export interface Content extends FileContent {
  readonly mimeType: string;
  /** Unset for a blob. */
  readonly text: string | undefined;
}

export interface ReadableText extends DocumentText {
  readonly document: Document;
  readonly mimeType: string;
}

/** How long a "not found" waits for the first scan, to have something to suggest. */
const SUGGESTION_WAIT_MS = 2000;

/** Reads documents for a client, always from the disk. */
export class Reader {
  readonly #shelf: Shelf;
  readonly #conversions: Conversions;
  readonly #encodingOf: (id: string) => string;

  constructor(shelf: Shelf, conversions: Conversions, encodingOf: (id: string) => string) {
    this.#shelf = shelf;
    this.#conversions = conversions;
    this.#encodingOf = encodingOf;
  }

  async content(id: string): Promise<Content> {
    const { document, bytes } = await this.#file(id);
    const { isBinary, mimeType = 'text/plain' } = fileTypeOf(document.id);
    const text = isBinary ? undefined : decode(bytes, this.#encodingOf(document.id));
    return { document, bytes, text, mimeType: text === undefined ? blobTypeOf(document.id) : mimeType };
  }

  async text(id: string, cancel?: AbortSignal): Promise<ReadableText> {
    const { isBinary, conversion } = fileTypeOf(id);
    if (isBinary && !conversion && (await this.#shelf.find(id))) throw notText(id);
    return this.textOf(await this.#file(id), cancel);
  }

  async textOf(file: FileContent, cancel?: AbortSignal): Promise<ReadableText> {
    const { document, bytes } = file;
    const { conversion, mimeType = 'text/plain' } = fileTypeOf(document.id);
    if (!conversion) {
      return { document, mimeType, text: decodeOrExplain(document.id, bytes, this.#encodingOf(document.id)) };
    }
    refuseLfsPointer(document.id, bytes);
    const result = await this.#conversions.of(file, cancel);
    if ('problem' in result) throw new DocsError(result.problem, result.message);
    return { ...result, document, mimeType: 'text/markdown' };
  }

  /** The same answer for a hidden document as for a missing one. */
  async notFound(id: string): Promise<DocsError> {
    await finishesWithin(this.#shelf.catchUp(), SUGGESTION_WAIT_MS);
    const near = await this.stillServed(await nearMatches(this.#shelf.documents, id));
    const others = near.filter((other) => other !== id);
    const advice =
      others.length > 0
        ? `Did you mean ${others.map(quote).join(', ')}?`
        : 'List the documents to see their ids.';
    return new DocsError('not-found', `Document ${quote(id)} not found. ${advice}`);
  }

  /** Drops ids that an ignore file has hidden since they were recorded. */
  async stillServed(ids: readonly string[]): Promise<string[]> {
    const found = await Promise.all(ids.map((id) => this.#shelf.find(id)));
    return ids.filter((id, index) => found[index]?.id === id);
  }

  async #file(id: string): Promise<FileContent> {
    const file = await this.#shelf.read(id, 'request');
    if (!file) throw await this.notFound(id);
    return file;
  }
}
