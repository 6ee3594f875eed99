import { type Document, versionKey } from '../folder/document.js';
import type { FileContent } from '../folder/read.js';
import type { Converter } from '../text/convert/converter.js';
import { type ConversionResult, isPassing } from '../text/convert/job.js';

const MAX_KEPT_CHARACTERS = 20_000_000;
/** What an entry costs besides its text, so that many small ones are bounded too. */
const ENTRY_COST = 1000;

type StoredLookup = (document: Document) => Promise<ConversionResult | undefined>;

/** Converted text by file version: from memory, else from the search cache, else from a worker. */
export class Conversions {
  readonly #encodingOf: (id: string) => string;
  readonly #stored: StoredLookup;
  // In order of last use.
  readonly #kept = new Map<string, { version: string; result: ConversionResult }>();
  readonly #underway = new Map<string, Promise<unknown>>();
  #keptCharacters = 0;
  #converter: Promise<Converter> | undefined;

  constructor(encodingOf: (id: string) => string, stored: StoredLookup) {
    this.#encodingOf = encodingOf;
    this.#stored = stored;
  }

  /** Only what is to be had without converting. */
  async known(document: Document): Promise<ConversionResult | undefined> {
    return this.#recall(document) ?? this.#stored(document);
  }

  async of(content: FileContent, cancel?: AbortSignal): Promise<ConversionResult> {
    const { id } = content.document;
    // Waiting rather than sharing keeps one caller's cancellation from failing another.
    while (this.#underway.has(id)) await this.#underway.get(id);
    const recalled = this.#recall(content.document);
    if (recalled) return recalled;
    const result = this.#obtain(content, cancel).finally(() => this.#underway.delete(id));
    this.#underway.set(
      id,
      result.catch(() => {}),
    );
    return result;
  }

  async close(): Promise<void> {
    await (await this.#converter)?.close();
  }

  async #obtain(
    { document, bytes }: FileContent,
    cancel: AbortSignal | undefined,
  ): Promise<ConversionResult> {
    const { id } = document;
    let result = await this.#stored(document);
    if (!result) {
      this.#converter ??= import('../text/convert/converter.js').then(({ Converter }) => new Converter());
      result = await (await this.#converter).convert({ id, bytes, encoding: this.#encodingOf(id) }, cancel);
    }
    if (!isPassing(result)) this.#keep(id, versionKey(document), result);
    return result;
  }

  #recall(document: Document): ConversionResult | undefined {
    const kept = this.#kept.get(document.id);
    if (kept?.version !== versionKey(document)) return undefined;
    this.#keep(document.id, kept.version, kept.result);
    return kept.result;
  }

  #keep(id: string, version: string, result: ConversionResult): void {
    this.#drop(id);
    this.#kept.set(id, { version, result });
    this.#keptCharacters += costOf(result);
    for (const oldest of this.#kept.keys()) {
      if (this.#keptCharacters <= MAX_KEPT_CHARACTERS) break;
      this.#drop(oldest);
    }
  }

  #drop(id: string): void {
    const kept = this.#kept.get(id);
    if (kept) this.#keptCharacters -= costOf(kept.result);
    this.#kept.delete(id);
  }
}

function costOf(result: ConversionResult): number {
  return ENTRY_COST + ('text' in result ? result.text.length : 0);
}
