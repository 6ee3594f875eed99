import { fileTypeOf } from '../../text/file-types.js';

// A search waits for the batch being written, so batches stay small.
const BATCH_DOCUMENTS = 200;
const BATCH_BYTES = 400_000;
/** Up to this many documents at once are taken for someone's edit or search, and jump the queue. */
const MAX_URGENT = 100;

const needsConversion = (id: string): boolean => fileTypeOf(id).format !== undefined;

/** The documents still to be indexed, and the order in which to take them. */
export class FeedQueue {
  readonly #sizeOf: (id: string) => number | undefined;
  readonly #urgent = new Set<string>();
  readonly #text = new Set<string>();
  readonly #slow = new Set<string>();
  readonly #underway = new Set<string>();

  /** `sizeOf` gives nothing for a document that has gone. */
  constructor(sizeOf: (id: string) => number | undefined) {
    this.#sizeOf = sizeOf;
  }

  /** How many documents, of all or of `ids`, are waiting or under way. */
  count(ids?: readonly string[]): number {
    const sets = [this.#urgent, this.#text, this.#slow, this.#underway];
    if (ids) return ids.filter((id) => sets.some((set) => set.has(id))).length;
    return sets.reduce((sum, set) => sum + set.size, 0);
  }

  add(id: string): void {
    if (this.#urgent.has(id)) return;
    const isSlow = needsConversion(id) && this.#sizeOf(id) !== undefined;
    const [right, wrong] = isSlow ? [this.#slow, this.#text] : [this.#text, this.#slow];
    right.add(id);
    // Taking out a PDF that has gone is quick, so its id may already wait in the other queue.
    wrong.delete(id);
  }

  hurry(ids: readonly string[]): void {
    if (ids.length > MAX_URGENT) return;
    for (const id of ids) {
      const wasWaiting = this.#text.delete(id) || this.#slow.delete(id);
      if (wasWaiting) this.#urgent.add(id);
    }
  }

  takeText(): string[] {
    const urgent = this.#take(this.#urgent, BATCH_DOCUMENTS, (id) => !needsConversion(id));
    return urgent.length > 0 ? urgent : this.#take(this.#text, BATCH_DOCUMENTS);
  }

  takeConversion(onlyUrgent: boolean): string[] {
    const urgent = this.#take(this.#urgent, 1, needsConversion);
    return urgent.length > 0 || onlyUrgent ? urgent : this.#take(this.#slow, 1);
  }

  finish(id: string): void {
    this.#underway.delete(id);
  }

  #take(queue: Set<string>, most: number, fits: (id: string) => boolean = () => true): string[] {
    const batch: string[] = [];
    let bytes = 0;
    for (const id of queue) {
      if (batch.length === most || bytes >= BATCH_BYTES) break;
      // An older version still being written must not land after this one.
      if (this.#underway.has(id) || !fits(id)) continue;
      queue.delete(id);
      this.#underway.add(id);
      batch.push(id);
      bytes += this.#sizeOf(id) ?? 0;
    }
    return batch;
  }
}
