import { subtle } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type Document, versionKey } from '../../folder/document.js';
import { lazy } from '../../support/async.js';
import { MIB } from '../../support/format.js';
import { type ConversionJob, type ConversionResult, isTransient } from '../../text/convert/job.js';
import { CONVERTER_VERSION } from '../../text/formats/table.js';
import type { TextFiles } from './text-files.js';

const MAX_CHARACTERS_IN_MEMORY = 20_000_000;
/** What an entry costs besides its text, so that many small ones are bounded too. */
const ENTRY_COST = 1000;
const MAX_BYTES_ON_DISK = 1024 * MIB;
const LINKS_FILE = `links-${CONVERTER_VERSION}`;
/** Another server may still be writing a younger temporary file. */
const MAX_TEMPORARY_AGE_MS = 60_000;
const KEY = new RegExp(String.raw`^${CONVERTER_VERSION}-\w+-(\d+)-[0-9a-f]+$`);

/** Which text belongs to a document, while the document keeps that version. */
type Link = readonly [version: string, key: string];

/** Names a converted text by all that decides it, which the file's name and dates do not. */
export async function keyOf({ size }: Document, { format, bytes }: ConversionJob): Promise<string> {
  const hash = Buffer.from(await subtle.digest('SHA-256', bytes));
  return `${CONVERTER_VERSION}-${format}-${size}-${hash.toString('hex', 0, 20)}`;
}

/** Converted texts by content, in memory and, when there is a cache, on disk. */
export class TextStore {
  readonly #files: TextFiles | undefined;
  readonly #maxBytes: number;
  readonly #memory = new LRUCache<string, ConversionResult>({
    maxSize: MAX_CHARACTERS_IN_MEMORY,
    sizeCalculation: (result) => ENTRY_COST + ('text' in result ? result.text.length : 0),
  });
  #hasUnsavedLinks = false;

  constructor(files: TextFiles | undefined, maxBytes = MAX_BYTES_ON_DISK) {
    this.#files = files;
    this.#maxBytes = maxBytes;
  }

  /** By id. They are saved so that a restart need not hash every file to know which texts are in use. */
  readonly #links = lazy(async (): Promise<Map<string, Link>> => {
    const saved = await this.#files?.read<Array<[string, Link]>>(LINKS_FILE);
    return new Map(Array.isArray(saved) ? saved : []);
  });

  async get(key: string): Promise<ConversionResult | undefined> {
    const result = this.#memory.get(key) ?? (await this.#files?.read<ConversionResult>(key));
    if (result) this.#memory.set(key, result);
    return result;
  }

  async put(key: string, result: ConversionResult): Promise<void> {
    this.#memory.set(key, result);
    if (!isTransient(result)) await this.#files?.write(key, result);
  }

  async linkedKey(document: Document): Promise<string | undefined> {
    const [version, key] = (await this.#links()).get(document.id) ?? [];
    return version === versionKey(document) ? key : undefined;
  }

  async link(document: Document, key: string): Promise<void> {
    (await this.#links()).set(document.id, [versionKey(document), key]);
    this.#hasUnsavedLinks = true;
  }

  /** `current` gives the document that is now served under an id, if any. */
  async dropOutdatedLinks(current: (id: string) => Document | undefined): Promise<void> {
    const links = await this.#links();
    for (const [id, [version]] of links) {
      const document = current(id);
      if (document && versionKey(document) === version) continue;
      links.delete(id);
      this.#hasUnsavedLinks = true;
    }
  }

  /** The keys of the texts that no document is linked to, each with the size of the file it came from. */
  async unlinked(): Promise<Map<string, number>> {
    const stored = (await this.#files?.list()) ?? [];
    const linked = await this.#linkedKeys();
    const unlinked = new Map<string, number>();
    for (const key of [...this.#memory.keys(), ...stored.map(({ name }) => name)]) {
      const size = KEY.exec(key)?.[1];
      if (size !== undefined && !linked.has(key)) unlinked.set(key, Number(size));
    }
    return unlinked;
  }

  /** Removes those of `keys` that are still unlinked, what other versions left, and the oldest texts past the limit. */
  async prune(keys: ReadonlySet<string>): Promise<void> {
    const stored = (await this.#files?.list()) ?? [];
    const linked = await this.#linkedKeys();
    const isUnused = (key: string): boolean => keys.has(key) && !linked.has(key);
    for (const key of keys) if (isUnused(key)) this.#memory.delete(key);

    let keptBytes = 0;
    for (const { name, bytes, writtenAt } of stored.toSorted((a, b) => b.writtenAt - a.writtenAt)) {
      const isBeingWritten = name.endsWith('.tmp') && Date.now() - writtenAt < MAX_TEMPORARY_AGE_MS;
      if (name === LINKS_FILE || isBeingWritten) continue;
      if (KEY.test(name) && !isUnused(name) && keptBytes + bytes <= this.#maxBytes) keptBytes += bytes;
      else await this.#files?.remove(name);
    }
  }

  async saveLinks(): Promise<void> {
    if (!this.#hasUnsavedLinks) return;
    this.#hasUnsavedLinks = false;
    await this.#files?.write(LINKS_FILE, [...(await this.#links())]);
  }

  async #linkedKeys(): Promise<Set<string>> {
    const links = await this.#links();
    return new Set([...links.values()].map(([, key]) => key));
  }
}
