import { EventEmitter } from 'node:events';
import type { Skipped } from '../folder/catalog.js';
import { type ChangeSet, type Document, versionKey } from '../folder/document.js';
import { lazy } from '../support/async.js';
import { type DocsError, stopping } from '../support/errors.js';
import { MIB } from '../support/format.js';
import { decode, encodingRules } from '../text/decode.js';
import { fileTypeOf } from '../text/file-types.js';
import { Conversions } from './conversions.js';
import type { Indexer } from './indexer.js';
import { Lengths } from './lengths.js';
import { completions, type Matches } from './matching.js';
import { type Content, type ReadableText, Reader } from './reader.js';
import type { Search, SearchRequest, SearchResult } from './search.js';
import type { LibrarySettings } from './settings.js';
import { Shelf } from './shelf.js';
import { type Status, statusOf } from './status.js';

export type { SkipReason } from '../folder/directory.js';
export { type ChangeSet, changedDocuments, type Document } from '../folder/document.js';
export { abandonReads } from '../folder/read.js';

/** Without a watcher, one scan serves the keystrokes of this long. */
const TYPING_MS = 2000;
const MAX_PREVIEWED_BYTES = 2 * MIB;

/** The served documents: the one object that the MCP server and the commands talk to. */
export class Library {
  readonly #settings: LibrarySettings;
  readonly #encodingOf: (id: string) => string;
  readonly #shelf: Shelf;
  readonly #conversions: Conversions;
  readonly #reader: Reader;
  readonly #lengths: Lengths;
  #indexer: Indexer | undefined;
  #isClosed = false;
  readonly #statusEvents = new EventEmitter<{ change: [] }>();

  constructor(settings: LibrarySettings) {
    this.#settings = settings;
    this.#encodingOf = encodingRules(settings.folderOptions.encoding);
    this.#shelf = new Shelf(settings);
    for (const { watch } of this.#shelf.folders) watch.on('state', () => this.#statusEvents.emit('change'));
    this.#conversions = new Conversions(this.#encodingOf, async (document) =>
      this.#indexer?.index
        .call('conversion', { id: document.id, version: versionKey(document) })
        .catch(() => undefined),
    );
    this.#reader = new Reader(this.#shelf, this.#conversions, this.#encodingOf);
    this.#lengths = new Lengths(this.#shelf, this.#encodingOf);
  }

  /** Scans, then watches and indexes in the background. Resolves when the first scan is done. */
  async start(): Promise<void> {
    await this.#shelf.scanned();
    if (this.#settings.search) await this.#searching();
  }

  get size(): number {
    return this.#shelf.size;
  }

  get isScanned(): boolean {
    return this.#shelf.isScanned;
  }

  /** Every document, sorted by id. Never partial: it waits for the first scan. */
  async list(): Promise<readonly Document[]> {
    await this.#shelf.catchUp();
    return this.#shelf.documents;
  }

  /** Like `list`, but for quick repeated use: without a watcher, it does not scan again. */
  async listKnown(): Promise<readonly Document[]> {
    await this.#shelf.scanned();
    return this.#shelf.documents;
  }

  /** What the last scan left out, and by which rule. For the folder's owner, not for clients. */
  skipped(): Skipped[] {
    return this.#shelf.folders.flatMap(({ catalog, root }) =>
      [...catalog.skipped()].map(({ path, reason }) => ({ path: root.prefix + path, reason })),
    );
  }

  /** Whether exactly this id is on record. */
  has(id: string): boolean {
    return this.#shelf.get(id) !== undefined;
  }

  find(id: string): Promise<Document | undefined> {
    return this.#shelf.find(id);
  }

  notFound(id: string): Promise<DocsError> {
    return this.#reader.notFound(id);
  }

  read(id: string): Promise<Content> {
    return this.#reader.content(id);
  }

  text(id: string, cancel?: AbortSignal): Promise<ReadableText> {
    return this.#reader.text(id, cancel);
  }

  /** A document's text where it is cheap to get: no conversion is started, and no large file read. */
  async preview(document: Document): Promise<string | undefined> {
    if (fileTypeOf(document.id).conversion) {
      const known = await this.#conversions.known(document);
      return known && 'text' in known ? known.text : undefined;
    }
    if (document.size > MAX_PREVIEWED_BYTES) return undefined;
    const file = await this.#shelf.read(document.id, 'background').catch(() => undefined);
    return file && decode(file.bytes, this.#encodingOf(document.id));
  }

  lengths(documents: readonly Document[], cancel?: AbortSignal): Promise<Array<number | null>> {
    return this.#lengths.of(documents, cancel);
  }

  async complete(typed: string, limit: number, isOffered?: (id: string) => boolean): Promise<Matches> {
    await this.#shelf.catchUp(TYPING_MS);
    const { documents } = this.#shelf;
    const offered = isOffered ? documents.filter(({ id }) => isOffered(id)) : documents;
    const { ids, total } = await completions(offered, typed, limit);
    const served = this.#settings.watch.mode === 'off' ? await this.#reader.stillServed(ids) : ids;
    return { ids: served, total: total - ids.length + served.length };
  }

  async search(request: SearchRequest): Promise<SearchResult> {
    return (await this.#searching()).run(request);
  }

  /** Waits up to `ms` for indexing, and resolves to how many documents are left. */
  async indexed(ms: number): Promise<number> {
    await this.start();
    await this.#indexer?.waitFor(undefined, ms);
    return this.#indexer?.pending() ?? 0;
  }

  async status(): Promise<Status> {
    await this.start();
    await this.#shelf.catchUp();
    return statusOf(this.#shelf, this.#indexer);
  }

  onChange(listener: (changes: ChangeSet) => void): void {
    this.#shelf.on('change', listener);
  }

  /** Watching has started or fallen back to polling, or indexing has caught up. */
  onStatusChange(listener: () => void): void {
    this.#statusEvents.on('change', listener);
  }

  /** The folder has outgrown the limit, and the library has stopped. */
  onOverflow(listener: (error: DocsError) => void): void {
    this.#shelf.on('overflow', listener);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#shelf.close();
    await Promise.all([this.#indexer?.close(), this.#conversions.close()]);
  }

  readonly #searching = lazy(async (): Promise<Search> => {
    const { chooseCache, Indexer, IndexSources, Search } = await import('./search-setup.js');
    if (this.#isClosed) throw stopping();
    const sources = new IndexSources(this.#shelf, this.#conversions, this.#encodingOf);
    this.#indexer = new Indexer(this.#shelf, sources, chooseCache(this.#settings));
    this.#indexer.on('idle', () => this.#statusEvents.emit('change'));
    return new Search(this.#shelf, this.#reader, this.#indexer);
  });
}
