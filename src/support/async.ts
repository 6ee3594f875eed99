import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;
let sliceStart = performance.now();

/** Long loops ask this and then call `yieldToEventLoop`, so that requests are answered while they run. */
export function shouldYield(): boolean {
  return performance.now() - sliceStart > SLICE_MS;
}

export async function yieldToEventLoop(): Promise<void> {
  await setImmediate();
  sliceStart = performance.now();
}

/** Waits for `work`, but no longer than `ms`. Resolves to whether it finished. */
export function finishesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, false);
    void work.then(() => resolve(true), reject).then(() => clearTimeout(timer));
  });
}

/** Runs `create` at the first call and gives every caller that result. */
export function lazy<T extends object>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}

/** Visits every item, at most `width` at a time. */
export async function forEachLimited<T>(
  items: Iterable<T>,
  width: number,
  visit: (item: T) => Promise<void>,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const lane = async (): Promise<void> => {
    for (let next = iterator.next(); !next.done; next = iterator.next()) await visit(next.value);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

/** Runs tasks in arrival order, at most `width` at a time. */
export class Limiter {
  #free: number;
  readonly #waiting: Array<() => void> = [];

  constructor(width: number) {
    this.#free = width;
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }
}
