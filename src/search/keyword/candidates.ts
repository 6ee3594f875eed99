import { isAscii } from '../../support/unicode.js';
import type { Query } from '../query.js';
import { type IndexDatabase, phrase } from './database.js';
import type { RankRequest } from './messages.js';
import {
  anyOf,
  bestKeys,
  type Filter,
  type Lookup,
  rarityOf,
  scopeOf,
  scoreLookups,
  withinBudget,
} from './term-scores.js';

/** A section, scored by its own words alone. */
export interface Candidate {
  readonly key: number;
  readonly score: number;
  readonly coverage: number;
  readonly hasGrams: boolean;
  readonly tier: number;
}

interface Sums {
  terms: number;
  grams: number;
  /** The weight and rarity of the terms that its body holds, and of those that its headings hold. */
  inBody: number;
  inHead: number;
}

/** How many sections' worth of rare terms choose the candidates. Scoring a section is what costs. */
const SCORING_BUDGET = 30_000;
/** The words of `also` are rare and to the point, where a question's own rare words are often beside it. */
const BUDGET_WITH_ALSO = 4000;
/** Even to score a few chosen sections, a term's whole list is read. In a huge index the commonest terms are left out. */
const READING_BUDGET = 150_000;
/** For a query of one word: how many of the best by their text, and by their headings, are compared. */
const BEST_FOR_ONE_WORD = 50;
const GRAM_BUDGET = 30_000;
/** How many candidates are scored in full and compared with each other. */
const BATCH = 200;
/** Where a section has grams, they say more than its terms, which only English has a stemmer for. */
const TERM_SHARE = 0.3;
const GRAM_WEIGHT = 2;

/** The matching sections in batches, roughly best first. Each batch is worked out only when the last was not enough. */
export function* candidateBatches(database: IndexDatabase, request: RankRequest): Generator<Candidate[]> {
  const { query } = request;
  const scope = scopeOf(request);
  const allOf = (runs: Query['required']): string | undefined => runs.map(phrase).join(' AND ') || undefined;
  const scoring = new Scoring(database, query);
  const demands = [...query.preferred.map((run) => allOf([...query.required, run])), allOf(query.required)];
  for (const [tier, demand] of demands.entries()) {
    const filter = { ...scope, demand };
    const isNarrow = Object.values(filter).some((part) => part !== undefined);
    if (!isNarrow) yield* query.words.length === 1 ? scoring.bestForOneWord(tier) : scoring.shortlisted(tier);
    yield* scoring.all(filter, isNarrow ? tier : tier + 1);
  }
}

class Scoring {
  readonly #database: IndexDatabase;
  readonly #query: Query;
  /** Those that occur anywhere, rarest first. */
  readonly #terms: string[];
  readonly #grams: string[];
  readonly #wordsPerGram: number;
  readonly #totalWorth: number;
  readonly #given = new Set<number>();
  #hasGivenAll = false;

  constructor(database: IndexDatabase, query: Query) {
    this.#database = database;
    this.#query = query;
    this.#terms = [...query.weights.keys()]
      .filter((term) => this.#costOf(term) > 0)
      .sort((a, b) => this.#costOf(a) - this.#costOf(b));
    const gramFrequency = (gram: string): number => database.frequencyOf(gram, 'gram');
    // A word that mostly stands in sections without grams is English, and its term is enough.
    const foreign = query.grams.filter(
      ({ term, grams: [first = ''] }) =>
        !isAscii(term) || database.frequencyOf(term) <= 2 * gramFrequency(first),
    );
    const allGrams = foreign.flatMap((word) => word.grams);
    this.#wordsPerGram = foreign.length / allGrams.length;
    const grams = [...new Set(allGrams)].filter((gram) => gramFrequency(gram) > 0);
    this.#grams = withinBudget(
      grams.sort((a, b) => gramFrequency(a) - gramFrequency(b)),
      gramFrequency,
      GRAM_BUDGET,
    );
    this.#totalWorth = this.#terms.reduce((sum, term) => sum + this.#worthOf(term), 0);
  }

  *bestForOneWord(tier: number): Generator<Candidate[]> {
    const cost = this.#terms.reduce((sum, term) => sum + this.#costOf(term), 0);
    const [word] = this.#query.words[0]?.words ?? [];
    const isPlain = word !== undefined && this.#query.preferred.length === 0 && this.#grams.length === 0;
    if (!isPlain || cost <= 2 * BEST_FOR_ONE_WORD) return yield* this.shortlisted(tier);
    const tables = ['body', 'head'] as const;
    const keys = tables.flatMap((table) =>
      bestKeys(this.#database, [table, phrase([word])], BEST_FOR_ONE_WORD),
    );
    const sums = new Map<number, Sums>();
    this.#score(sums, this.#terms, [], { keys });
    yield* this.#inBatches(sums, tier);
  }

  /** In a large index, common words match half of it. So the rarer terms choose sections, and the others only add to those. */
  *shortlisted(tier: number): Generator<Candidate[]> {
    const hasAlso = this.#query.words.length > this.#query.ownWords;
    const rare = withinBudget(
      this.#terms,
      (term) => this.#costOf(term),
      hasAlso ? BUDGET_WITH_ALSO : SCORING_BUDGET,
    );
    const common = this.#terms.slice(rare.length);
    if (common.length === 0 || this.#terms.length === 1) return yield* this.all({}, tier);
    const sums = new Map<number, Sums>();
    this.#score(sums, rare, this.#grams, {});
    // With too few of those, sections that hold both of the next two terms join them.
    const pair = common.filter((term) => (this.#query.weights.get(term) ?? 0) >= 1).slice(0, 2);
    const joined = sums.size < BATCH && pair.length === 2 ? pair : [];
    this.#score(sums, joined, [], { demand: joined.map((term) => phrase([term])).join(' AND ') });

    const keys = this.#best(sums, tier)
      .slice(0, 2 * BATCH)
      .map(({ key }) => key);
    const chosen = new Map(keys.map((key) => [key, sums.get(key) as Sums]));
    const others = common.filter((term) => !joined.includes(term));
    this.#score(
      chosen,
      withinBudget(others, (term) => this.#costOf(term), READING_BUDGET),
      [],
      { keys },
    );
    yield* this.#inBatches(chosen, tier);
  }

  *all(filter: Filter, tier: number): Generator<Candidate[]> {
    if (this.#hasGivenAll) return;
    const sums = new Map<number, Sums>();
    this.#score(sums, this.#terms, this.#grams, filter);
    yield* this.#inBatches(sums, tier);
    this.#hasGivenAll = Object.keys(filter).length === 0;
  }

  #score(sums: Map<number, Sums>, terms: readonly string[], grams: readonly string[], filter: Filter): void {
    const { weights, words } = this.#query;
    const lookups = terms.flatMap((term): Lookup[] => [
      ['body', phrase([term])],
      ['head', phrase([term])],
    ]);
    if (grams.length > 0) lookups.push(['gram', anyOf(grams)]);
    // In a long question, one word in a heading says little.
    const headWeight = 1 / Math.max(2, words.length);
    const worths = terms.map((term) => this.#worthOf(term));
    scoreLookups(this.#database, lookups, filter, (lookup, key, score) => {
      const sum = sums.get(key) ?? { terms: 0, grams: 0, inBody: 0, inHead: 0 };
      sums.set(key, sum);
      const position = Math.floor(lookup / 2);
      const weight = weights.get(terms[position] ?? '');
      if (weight === undefined) sum.grams += this.#wordsPerGram * score;
      else if (lookup % 2 === 0) {
        sum.terms += weight * score;
        sum.inBody += worths[position] as number;
      } else {
        sum.terms += headWeight * weight * score;
        sum.inHead += worths[position] as number;
      }
    });
  }

  #costOf(term: string): number {
    return this.#database.frequencyOf(term) + this.#database.frequencyOf(term, 'head');
  }

  #worthOf(term: string): number {
    return (this.#query.weights.get(term) ?? 0) * rarityOf(this.#database, term);
  }

  #best(sums: ReadonlyMap<number, Sums>, tier: number): Candidate[] {
    const candidates: Candidate[] = [];
    for (const [key, { terms, grams, inBody, inHead }] of sums) {
      if (this.#given.has(key)) continue;
      const coverage = Math.max(inBody, inHead) / (this.#totalWorth || 1);
      const byTerms = terms * (1 + coverage);
      // English sections have no grams, and must not lose by that.
      const score = Math.max(byTerms, TERM_SHARE * byTerms + GRAM_WEIGHT * grams);
      candidates.push({ key, score, coverage, hasGrams: grams > 0, tier });
    }
    return candidates.sort((a, b) => b.score - a.score || a.key - b.key);
  }

  *#inBatches(sums: ReadonlyMap<number, Sums>, tier: number): Generator<Candidate[]> {
    const candidates = this.#best(sums, tier);
    for (let start = 0; start < candidates.length; start += BATCH) {
      // A section that shares only some grams with the query is mostly noise, so only the best of those are tried.
      const batch = candidates
        .slice(start, start + BATCH)
        .filter(({ coverage }) => start === 0 || coverage > 0);
      for (const { key } of batch) this.#given.add(key);
      yield batch;
    }
  }
}
