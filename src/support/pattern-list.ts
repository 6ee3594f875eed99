import { compileWildcards, type NamesTest, plainPieces } from './wildcards.js';

export interface Pattern {
  /** Matched against the whole path. */
  readonly wildcards: string;
  readonly isForDirectories?: boolean;
}

const KEY_LENGTH = 3;

/**
 * Many patterns, of which the last that matches counts. Each is filed under three characters that a
 * path must hold to match it, so a path is tried against a few patterns even when there are thousands.
 */
export class PatternList<Item extends Pattern> {
  readonly #patterns: readonly Item[];
  readonly #ignoresCase: boolean;
  /** Compiled on first use. */
  readonly #tests: Array<NamesTest | undefined>;
  readonly #positionsByKey = new Map<number, number[]>();
  readonly #positionsWithoutKey: number[] = [];

  constructor(patterns: readonly Item[], ignoresCase: boolean) {
    this.#patterns = patterns;
    this.#ignoresCase = ignoresCase;
    this.#tests = patterns.map(() => undefined);
    for (const [position, { wildcards }] of patterns.entries())
      this.#shortestListFor(wildcards).push(position);
  }

  lastMatch(path: string, isDirectory = false): Item | undefined {
    const lists = [this.#positionsWithoutKey];
    for (const key of keysOf(path)) {
      const positions = this.#positionsByKey.get(key);
      if (positions && !lists.includes(positions)) lists.push(positions);
    }
    const names = path.split('/');
    let last = -1;
    for (const positions of lists) {
      last = positions.findLast((at) => at > last && this.#matches(at, names, isDirectory)) ?? last;
    }
    return last < 0 ? undefined : this.#patterns[last];
  }

  #matches(position: number, names: readonly string[], isDirectory: boolean): boolean {
    const { wildcards, isForDirectories } = this.#patterns[position] as Item;
    if (isForDirectories && !isDirectory) return false;
    this.#tests[position] ??= compileWildcards(wildcards, this.#ignoresCase);
    return this.#tests[position](names);
  }

  #shortestListFor(wildcards: string): number[] {
    let shortest: number[] | undefined;
    for (const piece of plainPieces(wildcards)) {
      for (const key of keysOf(piece)) {
        const positions = this.#positionsByKey.get(key) ?? [];
        this.#positionsByKey.set(key, positions);
        if (!shortest || positions.length < shortest.length) shortest = positions;
      }
    }
    return shortest ?? this.#positionsWithoutKey;
  }
}

/** A small number for each run of three characters, whatever their case. Runs may share one. */
function keysOf(text: string): number[] {
  const upper = text.toUpperCase();
  const keys: number[] = [];
  let key = 0;
  for (let index = 0; index < upper.length; index++) {
    key = ((key << 8) | (upper.charCodeAt(index) & 0xff)) & 0xffffff;
    if (index >= KEY_LENGTH - 1) keys.push(key);
  }
  return keys;
}
