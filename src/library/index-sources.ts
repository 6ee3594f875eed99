import { type Document, versionKey } from '../folder/document.js';
import type { Source, Update } from '../search/protocol.js';
import { DocsError } from '../support/errors.js';
import { MIB } from '../support/format.js';
import { isPassing } from '../text/convert/job.js';
import { fileTypeOf } from '../text/file-types.js';
import type { Conversions } from './conversions.js';
import type { Shelf } from './shelf.js';

/** A larger text file is found by its path only: indexing it would hold up every search for seconds. */
const MAX_INDEXED_BYTES = 16 * MIB;

function isIndexedByNameOnly({ id, size }: Document): boolean {
  const { conversion, isBinary } = fileTypeOf(id);
  return !conversion && (isBinary || size > MAX_INDEXED_BYTES);
}

/** Fetches what the index needs to know of a document as it is now. */
export class IndexSources {
  readonly #shelf: Shelf;
  readonly #conversions: Conversions;
  readonly #encodingOf: (id: string) => string;

  constructor(shelf: Shelf, conversions: Conversions, encodingOf: (id: string) => string) {
    this.#shelf = shelf;
    this.#conversions = conversions;
    this.#encodingOf = encodingOf;
  }

  async updateFor(id: string): Promise<Update> {
    const known = this.#shelf.get(id);
    if (!known) return { id };
    const from = (document: Document, source: Source): Update => ({
      id,
      version: versionKey(document),
      source,
    });
    if (isIndexedByNameOnly(known)) return from(known, { kind: 'name-only' });
    try {
      const file = await this.#shelf.read(id, 'background');
      if (file?.document.id !== id) return { id };
      if (!fileTypeOf(id).conversion) {
        return from(file.document, { kind: 'bytes', bytes: file.bytes, encoding: this.#encodingOf(id) });
      }
      const result = await this.#conversions.of(file);
      return from(file.document, isPassing(result) ? { kind: 'postponed' } : { kind: 'converted', result });
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
      return from(known, { kind: error.problem === 'too-large' ? 'name-only' : 'postponed' });
    }
  }
}
