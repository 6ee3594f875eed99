import { basename, dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { versionKey } from '../../folder/document.js';
import { Lease } from '../lease.js';
import type { Library } from '../library.js';
import type { Lane } from './queue.js';
import type { Index } from './update.js';

/** How often to look whether another server has done a batch. */
const LOOK_MS: Record<Lane, number> = { urgent: 20, text: 250, slow: 100, restless: 250 };

/** Lets one of the servers that share an index work in each lane, while the others watch it get done. */
export class Turns {
  readonly #library: Library;
  readonly #index: Index;
  readonly #leases = new Map<Lane, Lease>();
  #isClosed = false;

  constructor(library: Library, index: Index) {
    this.#library = library;
    this.#index = index;
  }

  /** Calls `write` with those of `ids` that no other server has indexed by the time it is this one's turn, until it succeeds. */
  async share(lane: Lane, ids: readonly string[], write: (ids: string[]) => Promise<boolean>): Promise<void> {
    while (!this.#isClosed) {
      const lease = this.#leaseFor(lane);
      const hasTurn = lease?.take() ?? true;
      try {
        const missing = await this.#missing(ids);
        if (missing.length === 0) return;
        if (hasTurn && (await write(missing))) return;
      } finally {
        if (hasTurn) lease?.release();
      }
      await delay(LOOK_MS[lane]);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const lease of this.#leases.values()) lease.close();
  }

  #leaseFor(lane: Lane): Lease | undefined {
    const path = this.#index.sharedPath;
    if (!path) return undefined;
    const lease = this.#leases.get(lane) ?? new Lease(dirname(path), `${basename(path, '.db')}-${lane}`);
    this.#leases.set(lane, lease);
    return lease;
  }

  async #missing(ids: readonly string[]): Promise<string[]> {
    const indexed = await this.#index.versions(ids);
    return ids.filter((id) => {
      const document = this.#library.get(id);
      return indexed.get(id) !== (document && versionKey(document));
    });
  }
}
