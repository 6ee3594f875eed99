import { EventEmitter } from 'node:events';
import type { Catalog } from './catalog.js';
import type { Directory } from './directory.js';

/** Long enough for the truncate and the write of one save to count as one change. */
const SETTLE_MS = 10;
/**
 * Editors save by renaming a new file over the old one. Windows refuses that while the old one is open, even
 * only for its size. So there the disk is left alone until the events pause for this long.
 */
const QUIET_MS = process.platform === 'win32' ? 100 : 0;
const MAX_WAIT_FOR_QUIET_MS = 2000;
/** The kernel drops events without a word when its queue is full, and a full queue arrives all at once. */
const BURST_EVENTS = 500;

/** Keeps the names from file events out of the catalog's queue until the events settle, or a request needs them. */
export class Hints extends EventEmitter<{ burst: [] }> {
  readonly #catalog: Catalog;
  readonly #names = new Map<Directory, Set<string>>();
  #timer: NodeJS.Timeout | undefined;
  #events = 0;
  #firstEventAt = 0;
  #lastEventAt = 0;

  constructor(catalog: Catalog) {
    super();
    this.#catalog = catalog;
  }

  /** Without a name, the whole directory is in doubt, and the catalog must know that at once. */
  add(directory: Directory, name?: string): void {
    if (name === undefined) this.#catalog.queue(directory);
    else this.#names.set(directory, (this.#names.get(directory) ?? new Set<string>()).add(name));
    this.#events++;
    this.#lastEventAt = performance.now();
    if (this.#timer) return;
    this.#firstEventAt = this.#lastEventAt;
    this.#timer = setTimeout(() => this.#settle(), SETTLE_MS);
  }

  release(): void {
    for (const [directory, names] of this.#names) this.#catalog.queue(directory, names);
    this.#names.clear();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #settle(): void {
    if (this.#events >= BURST_EVENTS) this.emit('burst');
    this.#events = 0;
    const dueAt = Math.min(this.#lastEventAt + QUIET_MS, this.#firstEventAt + MAX_WAIT_FOR_QUIET_MS);
    if (performance.now() < dueAt) {
      this.#timer?.refresh();
      return;
    }
    this.#timer = undefined;
    this.release();
    void this.#catalog.drain();
  }
}
