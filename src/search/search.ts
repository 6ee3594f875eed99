import { Feed } from '../library/feed/feed.js';
import type { Library } from '../library/library.js';
import { selectByPath } from '../library/path-filter.js';
import { badRequest } from '../support/errors.js';
import { formatNumber } from '../support/format.js';
import type { DetailLog } from '../support/log.js';
import type { DocumentText } from '../text/document-text.js';
import { currentText, describeHit, stillCurrent } from './hits.js';
import { KeywordIndex } from './keyword/keyword-index.js';
import type { RankedSection } from './keyword/messages.js';
import { parseQuery, type Query } from './query.js';
import type { Hit, SearchRequest, SearchResult } from './result.js';

export interface SearchStatus {
  readonly pending: number;
  readonly postponed: number;
  readonly search: 'off' | 'indexing' | 'ready' | 'unavailable';
  readonly searchFailure?: string | undefined;
  readonly cacheFailure?: string | undefined;
}

export const SEARCH_OFF: SearchStatus = { pending: 0, postponed: 0, search: 'off' };

const MAX_QUERY_LENGTH = 4000;
const INDEX_WAIT_MS = 2000;
const FIRST_BUILD_WAIT_MS = 10_000;
/** How many sections are read in search of a quoted phrase whose stems they hold. */
const MAX_CANDIDATES = 1000;

/** Answers a search. The index only proposes: each hit is checked against the file as it is now. */
export class Search {
  readonly feed: Feed;
  readonly #library: Library;
  readonly #index: KeywordIndex;

  constructor(library: Library, logDetail: DetailLog) {
    this.#library = library;
    this.#index = new KeywordIndex(library.cacheDirectory, logDetail);
    this.feed = new Feed(library, this.#index);
    this.#index.on('reset', () => this.feed.compare());
  }

  get status(): SearchStatus {
    const { failure, postponed } = this.feed;
    const pending = this.feed.pending();
    const progress = pending > 0 ? 'indexing' : 'ready';
    const search = failure ? 'unavailable' : progress;
    return {
      pending,
      postponed,
      search,
      searchFailure: failure?.message,
      cacheFailure: this.#index.cacheFailure,
    };
  }

  async run({ query: typed, path, tag, limit }: SearchRequest): Promise<SearchResult> {
    if (typed.length > MAX_QUERY_LENGTH) {
      const lengths = `${formatNumber(typed.length)} characters, over the limit of ${formatNumber(MAX_QUERY_LENGTH)}`;
      throw badRequest(`The query has ${lengths}. Shorten it to its key words.`);
    }
    const documents = await this.#library.list();
    const ids = path ? (await selectByPath(documents, path)).map(({ id }) => id) : undefined;
    const query = parseQuery(typed);
    const giveUpAt = performance.now() + FIRST_BUILD_WAIT_MS;
    let pending: number;
    let hits: Hit[];
    // No hits from an index that is still being built say nothing, so such a search waits longer.
    do {
      await this.feed.waitFor(ids, INDEX_WAIT_MS);
      if (this.feed.failure) throw this.feed.failure;
      pending = this.feed.pending(ids);
      hits = query.terms.length === 0 ? [] : await this.#findHits(query, ids, tag, limit);
    } while (hits.length === 0 && pending > 0 && !this.feed.hasCaughtUp && performance.now() < giveUpAt);
    return {
      hits,
      postponed: this.feed.postponed,
      ocrPending: this.#library.ocr.pending,
      searched: ids?.length ?? documents.length,
      // The search itself may have found the cache corrupt, or a hit out of date.
      pending: Math.max(pending, this.feed.pending(ids)),
    };
  }

  async close(): Promise<void> {
    this.feed.close();
    await this.#index.close();
  }

  async #findHits(
    query: Query,
    ids: string[] | undefined,
    tag: string | undefined,
    limit: number,
  ): Promise<Hit[]> {
    const hitsPerDocument = ids?.length === 1 ? limit : Math.min(2, Math.ceil(limit / 3));
    const perDocument = query.phrases.length > 0 ? MAX_CANDIDATES : hitsPerDocument;
    for (let wanted = limit; ; wanted = Math.min(MAX_CANDIDATES, wanted * 10)) {
      const ranked = await this.#index.search({ query, ids, tag, limit: wanted, perDocument });
      const hits = await this.#confirm(ranked, query, limit, hitsPerDocument);
      const isExhausted = ranked.length < wanted || wanted === MAX_CANDIDATES;
      if (hits.length === limit || isExhausted) return hits;
    }
  }

  /** The first `limit` of the proposed sections that still hold in the files. */
  async #confirm(
    ranked: readonly RankedSection[],
    query: Query,
    limit: number,
    hitsPerDocument: number,
  ): Promise<Hit[]> {
    const snippetLength = limit > 10 ? 180 : 280;
    const texts = new Map<string, Promise<DocumentText | undefined>>();
    const hits: Hit[] = [];
    for (const [position, section] of ranked.entries()) {
      if (hits.length === limit) break;
      if (hits.filter(({ id }) => id === section.id).length === hitsPerDocument) continue;
      if (texts.size > 2 * limit) texts.clear();
      // Reads ahead, as far as would be needed if every section held.
      for (const next of ranked.slice(position, position + limit - hits.length)) {
        if (!texts.has(next.id)) texts.set(next.id, currentText(this.#library, next));
      }
      const text = await texts.get(section.id);
      if (text === undefined) {
        this.feed.enqueue([section.id]);
        continue;
      }
      const hit = describeHit(section, text, query, snippetLength);
      if (hit) hits.push({ ...hit, copies: await stillCurrent(this.#library, section.copies) });
    }
    return hits;
  }
}
