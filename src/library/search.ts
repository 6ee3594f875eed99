import { versionKey } from '../folder/document.js';
import { withoutLinkTargets } from '../search/markup.js';
import type { IndexedDocument, RankedSection } from '../search/protocol.js';
import { holdsPhrases, parseQuery, type Query } from '../search/query.js';
import { type Snippet, snippetOf } from '../search/snippet.js';
import { DocsError } from '../support/errors.js';
import { formatNumber } from '../support/format.js';
import { Lines } from '../text/lines.js';
import type { Indexer } from './indexer.js';
import type { Reader } from './reader.js';
import { selectByPath } from './select.js';
import type { Shelf } from './shelf.js';

export interface SearchRequest {
  readonly query: string;
  /** A folder, a document or a glob. */
  readonly path?: string | undefined;
  readonly tag?: string | undefined;
  readonly limit: number;
}

export interface Hit {
  readonly id: string;
  readonly lines: readonly [first: number, last: number];
  readonly page: number | undefined;
  readonly trail: readonly string[];
  /** Empty for a document that has no text and was found by its path. */
  readonly snippet: Snippet;
  /** Other documents that hold the same section. */
  readonly copies: readonly string[];
}

export interface SearchResult {
  readonly hits: Hit[];
  /** How many documents the search covered, and how many of those were not indexed yet. */
  readonly searched: number;
  readonly pending: number;
  /** How many could not be read, and were searched by name only. */
  readonly postponed: number;
}

const MAX_QUERY_LENGTH = 4000;
const INDEX_WAIT_MS = 2000;
const FIRST_BUILD_WAIT_MS = 10_000;
/** How many sections are read in search of a quoted phrase whose stems they hold. */
const MAX_CANDIDATES = 1000;

/** Answers a search. The index only proposes: each hit is checked against the file as it is now. */
export class Search {
  readonly #shelf: Shelf;
  readonly #reader: Reader;
  readonly #indexer: Indexer;

  constructor(shelf: Shelf, reader: Reader, indexer: Indexer) {
    this.#shelf = shelf;
    this.#reader = reader;
    this.#indexer = indexer;
  }

  async run({ query: typed, path, tag, limit }: SearchRequest): Promise<SearchResult> {
    if (typed.length > MAX_QUERY_LENGTH) {
      const lengths = `${formatNumber(typed.length)} characters, over the limit of ${formatNumber(MAX_QUERY_LENGTH)}`;
      throw new DocsError('bad-request', `The query has ${lengths}. Shorten it to its key words.`);
    }
    await this.#shelf.catchUp();
    const ids = path ? (await selectByPath(this.#shelf.documents, path)).map(({ id }) => id) : undefined;
    const query = parseQuery(typed);
    const giveUpAt = performance.now() + FIRST_BUILD_WAIT_MS;
    let pending: number;
    let hits: Hit[];
    // No hits from an index that is still being built say nothing, so such a search waits longer.
    do {
      await this.#indexer.waitFor(ids, INDEX_WAIT_MS);
      if (this.#indexer.failure) throw this.#indexer.failure;
      pending = this.#indexer.pending(ids);
      hits = query.terms.length === 0 ? [] : await this.#findHits(query, ids, tag, limit);
    } while (hits.length === 0 && pending > 0 && !this.#indexer.hasCaughtUp && performance.now() < giveUpAt);
    // A cache found to be corrupt during this very search has just left everything to index again.
    return {
      hits,
      postponed: this.#indexer.postponed,
      searched: ids?.length ?? this.#shelf.size,
      pending: Math.max(pending, this.#indexer.pending(ids)),
    };
  }

  async #findHits(
    query: Query,
    ids: string[] | undefined,
    tag: string | undefined,
    limit: number,
  ): Promise<Hit[]> {
    const share = ids?.length === 1 ? limit : Math.min(2, Math.ceil(limit / 3));
    const perDocument = query.phrases.length > 0 ? MAX_CANDIDATES : share;
    const snippetLength = limit > 10 ? 180 : 280;
    for (let wanted = limit; ; wanted = Math.min(MAX_CANDIDATES, wanted * 10)) {
      const ranked = await this.#indexer.index.call('search', {
        query,
        ids,
        tag,
        limit: wanted,
        perDocument,
      });
      const texts = new Map<string, Promise<string | undefined>>();
      const hits: Hit[] = [];
      for (const [position, section] of ranked.entries()) {
        if (hits.filter(({ id }) => id === section.id).length === share) continue;
        if (texts.size > 2 * limit) texts.clear();
        for (const next of ranked.slice(position, position + limit - hits.length)) {
          if (!texts.has(next.id)) texts.set(next.id, this.#currentText(next));
        }
        const hit = await this.#toHit(section, await texts.get(section.id), query, snippetLength);
        if (hit && hits.push(hit) === limit) return hits;
      }
      if (ranked.length < wanted || wanted === MAX_CANDIDATES) return hits;
    }
  }

  async #toHit(
    section: RankedSection,
    text: string | undefined,
    query: Query,
    length: number,
  ): Promise<Hit | undefined> {
    if (text === undefined) return undefined;
    const { id, place, copies } = section;
    const whole = text.slice(place.start, place.end);
    if (!holdsPhrases(`${id}\n${place.trail.join('\n')}\n${withoutLinkTargets(whole)}`, query.phrases))
      return undefined;
    // The first section holds the front matter too, which is worth showing only when the match is there.
    const frontMatter = text.slice(place.start, place.bodyStart);
    const inBody = snippetOf(text.slice(place.bodyStart, place.end), query, length);
    const inFront = frontMatter && inBody.matches.length === 0 ? snippetOf(whole, query, length) : undefined;
    const showsFront = inFront && inFront.matches.length > 0;
    const skippedLines = frontMatter && !showsFront ? new Lines(frontMatter).count : 0;
    const [first, last] = place.lines;
    return {
      id,
      lines: [Math.min(first + skippedLines, last), last],
      page: place.page,
      trail: place.trail,
      snippet: showsFront ? inFront : inBody,
      copies: await this.#reader.stillServed(
        copies.filter((copy) => this.#isCurrent(copy)).map((copy) => copy.id),
      ),
    };
  }

  /** Nothing when the document has gone, is hidden now, or has changed since it was indexed. */
  async #currentText(indexed: RankedSection): Promise<string | undefined> {
    let text: string | undefined = '';
    try {
      // One that was indexed without text has none to show, and may be slow to find that out again.
      if (indexed.place.end === 0) await this.#shelf.find(indexed.id);
      else {
        const file = await this.#shelf.read(indexed.id, 'request');
        const isSame = file && versionKey(file.document) === indexed.version;
        text = isSame ? (await this.#reader.textOf(file)).text : undefined;
      }
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
    }
    if (text !== undefined && this.#isCurrent(indexed)) return text;
    this.#indexer.enqueue([indexed.id]);
    return undefined;
  }

  #isCurrent({ id, version }: IndexedDocument): boolean {
    const known = this.#shelf.get(id);
    return known !== undefined && versionKey(known) === version;
  }
}
