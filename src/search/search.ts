import { Feed } from '../library/feed/feed.js';
import type { Library } from '../library/library.js';
import { selectByPath } from '../library/path-filter.js';
import { badRequest } from '../support/errors.js';
import { formatNumber } from '../support/format.js';
import type { DetailLog } from '../support/log.js';
import { Confirmation } from './confirm.js';
import { KeywordIndex } from './keyword/keyword-index.js';
import { MAX_TERMS, parseQuery, type Query } from './query.js';
import type { SearchRequest, SearchResult } from './result.js';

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
/** Any number of sections can hold a phrase's stems without holding the phrase, and each must be read. */
const MAX_CONFIRM_MS = 20_000;
const ALL_SECTIONS = 1_000_000;
const NAMED_UNREAD = 3;

type Found = Pick<SearchResult, 'hits' | 'hasMore' | 'limitReached' | 'unread'>;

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
    let found: Found;
    // No hits from an index that is still being built say nothing, so such a search waits longer.
    do {
      await this.feed.waitFor(ids, INDEX_WAIT_MS);
      if (this.feed.failure) throw this.feed.failure;
      pending = this.feed.pending(ids);
      found = await this.#find(query, ids, tag, limit);
    } while (
      found.hits.length === 0 &&
      pending > 0 &&
      !this.feed.hasCaughtUp &&
      performance.now() < giveUpAt
    );
    return {
      ...found,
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

  async #find(
    query: Query,
    ids: string[] | undefined,
    tag: string | undefined,
    limit: number,
  ): Promise<Found> {
    if (query.terms.length === 0)
      return { hits: [], hasMore: false, limitReached: undefined, unread: { total: 0, ids: [] } };
    const perDocument = ids?.length === 1 ? limit : Math.min(2, Math.ceil(limit / 3));
    const confirmation = new Confirmation(this.#library, this.feed, query, { limit, perDocument });
    // The index can't tell which sections hold a phrase, so it must not leave any out.
    const hasPhrase = query.phrases.length > 0;
    const request = { query, ids, tag, perDocument: hasPhrase ? ALL_SECTIONS : perDocument };
    const giveUpAt = performance.now() + MAX_CONFIRM_MS;
    let limitReached = query.isCut
      ? `only the query's first ${MAX_TERMS} terms were searched for`
      : undefined;

    for (let wanted = limit; ; wanted *= 10) {
      const ranking = await this.#index.search({ ...request, limit: wanted });
      const isInTime = await confirmation.consider(ranking.sections, giveUpAt);
      if (!isInTime)
        limitReached = `checking sections for the phrase was stopped after ${MAX_CONFIRM_MS / 1000} s`;
      const isExhausted = ranking.sections.length < wanted || !ranking.hasMore;
      const isSettled = confirmation.isFull && (confirmation.hasMore || !hasPhrase);
      if (isInTime && !isExhausted && !isSettled) continue;

      const unread = {
        total: ranking.unread.length,
        ids: await this.#library.stillServed(ranking.unread.slice(0, NAMED_UNREAD)),
      };
      const hasMore = confirmation.hasMore || (ranking.hasMore && !hasPhrase);
      return { hits: confirmation.hits, hasMore, limitReached, unread };
    }
  }
}
