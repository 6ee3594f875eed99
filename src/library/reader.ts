import type { Document } from '../folder/document.js';
import type { FileContent } from '../folder/read.js';
import type { Priority } from '../folder/read-lanes.js';
import { DocsError } from '../support/errors.js';
import { MIB, quote } from '../support/format.js';
import type { ConversionJob } from '../text/convert/job.js';
import { decode, decodeOrExplain, encodingRules, notText } from '../text/decode.js';
import type { DocumentText } from '../text/document-text.js';
import { blobTypeOf, extensionOf, fileTypeOf } from '../text/file-types.js';
import { refuseLfsPointer } from '../text/placeholders.js';
import type { ConversionOptions, Conversions } from './conversions/conversions.js';
import type { DocumentSet } from './document-set.js';
import { notFound } from './not-found.js';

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

const MAX_PREVIEWED_BYTES = 2 * MIB;

/** Reads documents, always from the disk. It is the only way from a file's bytes to its text. */
export class Reader {
  readonly #documents: DocumentSet;
  readonly #conversions: Conversions;
  readonly #encodingOf: (id: string) => string;

  constructor(documents: DocumentSet, conversions: Conversions, encodings: readonly string[]) {
    this.#documents = documents;
    this.#conversions = conversions;
    this.#encodingOf = encodingRules(encodings);
  }

  /** Nothing when the document has gone or is hidden. */
  file(id: string, priority: Priority): Promise<FileContent | undefined> {
    return this.#documents.read(id, priority);
  }

  async content(id: string): Promise<Content> {
    return this.contentOf(await this.#requireFile(id));
  }

  contentOf({ document, bytes }: FileContent): Content {
    const { isBinary, mimeType = 'text/plain' } = fileTypeOf(document.id);
    const text = isBinary ? undefined : decode(bytes, this.#encodingOf(document.id));
    return { document, bytes, text, mimeType: text === undefined ? blobTypeOf(document.id) : mimeType };
  }

  async text(id: string, cancel?: AbortSignal): Promise<ReadableText> {
    const { isBinary, format } = fileTypeOf(id);
    if (isBinary && !format && (await this.#documents.find(id))) throw notText(id);
    return this.textOf(await this.#requireFile(id), { cancel });
  }

  async textOf(file: FileContent, options: ConversionOptions = {}): Promise<ReadableText> {
    const { document } = file;
    const job = this.#conversionJobFor(file);
    if (!job) {
      const { mimeType = 'text/plain' } = fileTypeOf(document.id);
      return { document, mimeType, text: this.#decode(file) };
    }
    const result = await this.#conversions.of(document, job, options);
    if ('problem' in result) throw new DocsError(result.problem, `${quote(document.id)} ${result.reason}`);
    return { ...result, document, mimeType: 'text/markdown' };
  }

  /** A document's text where it is cheap to get: no conversion is started, and no large file read. */
  async preview(document: Document): Promise<string | undefined> {
    if (fileTypeOf(document.id).format) {
      const known = await this.#conversions.known(document);
      return known && 'text' in known ? known.text : undefined;
    }
    if (document.size > MAX_PREVIEWED_BYTES) return undefined;
    const file = await this.file(document.id, 'background').catch(() => undefined);
    return file && this.contentOf(file).text;
  }

  /** Tells the store which content a document has, without converting it. */
  async linkToStoredText({ id }: Document): Promise<void> {
    if (!fileTypeOf(id).format) return;
    try {
      const file = await this.file(id, 'background');
      const job = file && this.#conversionJobFor(file);
      if (job) await this.#conversions.link(file.document, job);
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
    }
  }

  /** Nothing for a file that needs no conversion. */
  #conversionJobFor(file: FileContent): ConversionJob | undefined {
    const { id } = file.document;
    const { format } = fileTypeOf(id);
    if (!format) return undefined;
    refuseLfsPointer(id, file.bytes);
    const bytes = format.kind === 'text' ? Buffer.from(this.#decode(file)) : file.bytes;
    return { format: format.name, extension: extensionOf(id), bytes };
  }

  #decode({ document: { id }, bytes }: FileContent): string {
    return decodeOrExplain(id, bytes, this.#encodingOf(id));
  }

  async #requireFile(id: string): Promise<FileContent> {
    const file = await this.file(id, 'request');
    if (!file) throw await notFound(this.#documents, id);
    return file;
  }
}
