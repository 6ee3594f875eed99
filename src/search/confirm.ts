import type { Feed } from '../library/feed/feed.js';
import type { Library } from '../library/library.js';
import type { DocumentText } from '../text/document-text.js';
import { currentText, describeHit, stillCurrent } from './hits.js';
import type { RankedSection } from './keyword/messages.js';
import type { Query } from './query.js';
import type { Hit } from './result.js';

/** Checks the sections that the index proposes against the files as they are now, and keeps those that hold. */
export class Confirmation {
  readonly hits: Hit[] = [];
  /** Whether a section that holds has been left out. */
  hasMore = false;
  readonly #library: Library;
  readonly #feed: Feed;
  readonly #query: Query;
  readonly #limit: number;
  readonly #perDocument: number;
  readonly #seen = new Set<string>();

  constructor(library: Library, feed: Feed, query: Query, limits: { limit: number; perDocument: number }) {
    this.#library = library;
    this.#feed = feed;
    this.#query = query;
    this.#limit = limits.limit;
    this.#perDocument = limits.perDocument;
  }

  get isFull(): boolean {
    return this.hits.length === this.#limit;
  }

  /** Takes sections best first. Those it has seen before are passed over. Resolves to false when time ran out. */
  async consider(ranked: readonly RankedSection[], giveUpAt: number): Promise<boolean> {
    const keyOf = ({ id, location }: RankedSection): string => `${location.start} ${id}`;
    const fresh = ranked.filter((section) => !this.#seen.has(keyOf(section)));
    const texts = new Map<string, Promise<DocumentText | undefined>>();
    for (const [position, section] of fresh.entries()) {
      if (this.isFull && this.hasMore) break;
      if (performance.now() > giveUpAt) return false;
      this.#seen.add(keyOf(section));
      const hasRoom =
        !this.isFull && this.hits.filter(({ id }) => id === section.id).length < this.#perDocument;
      if (!hasRoom && this.hasMore) continue;

      if (texts.size > 2 * this.#limit) texts.clear();
      // Reads ahead, as far as would be needed if every section held.
      for (const next of fresh.slice(position, position + 1 + this.#limit - this.hits.length)) {
        if (!texts.has(next.id)) texts.set(next.id, currentText(this.#library, next));
      }
      const text = await texts.get(section.id);
      if (text === undefined) this.#feed.enqueue([section.id]);
      const hit = text && describeHit(section, text, this.#query, this.#limit > 10 ? 180 : 280);
      if (!hit) continue;
      if (!hasRoom || hit.hasMoreRows) this.hasMore = true;
      // A document that was found by its name shares no match with its copies.
      const copies = hit.snippet.matches.length > 0 ? section.copies : [];
      if (hasRoom) this.hits.push({ ...hit, copies: await stillCurrent(this.#library, copies) });
    }
    return true;
  }
}
