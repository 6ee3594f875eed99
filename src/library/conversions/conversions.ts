import { EventEmitter } from 'node:events';
import type { Document } from '../../folder/document.js';
import type { Converter } from '../../text/convert/converter.js';
import type { ConversionJob, ConversionResult } from '../../text/convert/job.js';
import { keyOf, type TextStore } from './text-store.js';

export interface ConversionOptions {
  readonly cancel?: AbortSignal | undefined;
  /** Convert again what timed out before. Otherwise that failure is the answer. */
  readonly retry?: boolean;
}

/** A result, and the key of the content that it came from. */
export interface Converted {
  readonly key: string;
  readonly result: ConversionResult;
}

/** Converted text: from the store, else from a worker. */
export class Conversions extends EventEmitter<{ converted: [] }> {
  readonly #store: TextStore;
  readonly #converter: Converter;
  readonly #underway = new Map<string, Promise<unknown>>();

  constructor(store: TextStore, converter: Converter) {
    super();
    this.#store = store;
    this.#converter = converter;
  }

  /** Only what is to be had without reading the file. */
  async known(document: Document): Promise<Converted | undefined> {
    const key = await this.#store.linkedKey(document);
    if (key === undefined) return undefined;
    const result = await this.#store.get(key);
    return result && { key, result };
  }

  /** Notes which content the document has, and returns that content's key. */
  async link(document: Document, job: ConversionJob): Promise<string> {
    const linked = await this.#store.linkedKey(document);
    if (linked !== undefined) return linked;
    const key = await keyOf(document, job);
    await this.#store.link(document, key);
    return key;
  }

  async of(document: Document, job: ConversionJob, options: ConversionOptions): Promise<Converted> {
    const key = await this.link(document, job);
    // Waiting rather than sharing keeps one caller's cancellation from failing another.
    while (this.#underway.has(key)) await this.#underway.get(key);
    const result = this.#obtain(key, job, options).finally(() => this.#underway.delete(key));
    const settled = result.catch(() => {});
    this.#underway.set(key, settled);
    return { key, result: await result };
  }

  async #obtain(
    key: string,
    job: ConversionJob,
    { cancel, retry }: ConversionOptions,
  ): Promise<ConversionResult> {
    const stored = await this.#store.get(key);
    const problem = stored && 'problem' in stored ? stored.problem : undefined;
    const isWorthAnotherTry = problem === 'unavailable' || (problem === 'timeout' && retry);
    if (stored && !isWorthAnotherTry) return stored;

    const result = await this.#converter.run('convert', job, cancel);
    await this.#store.put(key, result);
    this.emit('converted');
    return result;
  }
}
