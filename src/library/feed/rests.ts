import { LRUCache } from 'lru-cache';

/** Resting this many times as long as its indexing took holds a document to about 8% of a core. */
const REST_FACTOR = 12;
const MAX_REST_MS = 300_000;
const MAX_REMEMBERED = 2000;

interface Pace {
  readonly restsUntil: number;
  /** How many changes in a row have come before the rest was over. */
  earlyChanges: number;
}

/** Makes a document that keeps changing wait for its next turn, in proportion to what its last one cost. */
export class Rests {
  readonly #paces = new LRUCache<string, Pace>({ max: MAX_REMEMBERED });
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #onRested: (id: string) => void;

  constructor(onRested: (id: string) => void) {
    this.#onRested = onRested;
  }

  /** The documents that have changed, and are resting. */
  get ids(): Iterable<string> {
    return this.#timers.keys();
  }

  charge(id: string, costMs: number): void {
    const restsUntil = performance.now() + Math.min(MAX_REST_MS, REST_FACTOR * costMs);
    this.#paces.set(id, { restsUntil, earlyChanges: this.#paces.get(id)?.earlyChanges ?? 0 });
  }

  /** Notes a change, and says whether the document now rests. The first few in a row are someone's edits, and don't. */
  begin(id: string, freeChanges: number): boolean {
    if (this.#timers.has(id)) return true;
    const pace = this.#paces.get(id);
    if (!pace) return false;
    const restMs = pace.restsUntil - performance.now();
    pace.earlyChanges = restMs > 0 ? pace.earlyChanges + 1 : 0;
    if (pace.earlyChanges <= freeChanges) return false;
    const wake = (): void => {
      this.#timers.delete(id);
      this.#onRested(id);
    };
    this.#timers.set(id, setTimeout(wake, restMs).unref());
    return true;
  }

  cancel(id: string): void {
    clearTimeout(this.#timers.get(id));
    this.#timers.delete(id);
  }

  close(): void {
    for (const id of this.#timers.keys()) this.cancel(id);
  }
}
