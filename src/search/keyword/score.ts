import { foldTag } from '../../text/tags.js';
import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { RankRequest } from './messages.js';

const HEAD_WEIGHT = 0.5;
const SCORING_BUDGET = 10_000;

/** Whether a document has the tag bound as ?2, or one nested under it. */
export const HAS_TAG =
  "(?2 IS NULL OR EXISTS (SELECT 1 FROM json_each(tags) WHERE instr(value || '/', ?2 || '/') = 1))";
/** Whether a document is among the ids bound as ?1, and has the tag. */
const IN_SCOPE = `(?1 IS NULL OR id IN (SELECT value FROM json_each(?1))) AND ${HAS_TAG}`;

export type Scope = readonly [ids: string | null, tag: string | null];

export function scopeOf({ ids, tag }: RankRequest): Scope {
  return [ids ? JSON.stringify(ids) : null, tag ? foldTag(tag) : null];
}

/** The keys of matching sections, best first. Each batch is worked out only when the last was not enough. */
export function* scoredKeys(database: IndexDatabase, request: RankRequest, scope: Scope): Generator<number> {
  const { terms, required, preferred } = request.query;
  const anyTerm = terms.map((term) => phrase([term])).join(' OR ');
  const allOf = (runs: typeof required): string => runs.map(phrase).join(' AND ');
  const isNarrow = required.length > 0 || scope.some((part) => part !== null);
  const demands = [
    ...preferred.map((run) => () => allOf([...required, run])),
    () => (isNarrow ? undefined : shortlist(database, terms)),
    () => allOf(required),
  ];
  for (const demand of demands) {
    const demanded = demand();
    if (demanded === undefined) continue;
    for (const depth of [40 * request.limit, 1_000_000]) {
      const keys = topKeys(database, scope, anyTerm, demanded, depth);
      yield* keys;
      if (keys.length < depth) break;
    }
  }
}

/**
 * Scoring costs most, and in a large index common words match half of it. So the first round scores,
 * with all terms, only sections that hold one of the rarer terms or both of the next two.
 */
function shortlist(database: IndexDatabase, terms: readonly string[]): string | undefined {
  const distinct = [...new Set(terms)].map((term) => phrase([term]));
  if (distinct.length < 2) return undefined;
  const rarestFirst = distinct
    .map((term) => ({ term, sections: database.frequencyOf(term) }))
    .sort((a, b) => a.sections - b.sections);
  const rare: string[] = [];
  const common: string[] = [];
  let total = 0;
  for (const { term, sections } of rarestFirst) {
    total += sections;
    if (total <= SCORING_BUDGET) rare.push(term);
    else common.push(term);
  }
  if (common.length === 0) return undefined;
  const nextTwo = common.length > 1 ? [`(${common[0]} AND ${common[1]})`] : [];
  return [...rare, ...nextTwo].join(' OR ');
}

/** Quoted, so that no term is ever read as FTS5 syntax. */
function phrase(terms: readonly string[]): string {
  return `"${terms.join(' ').replaceAll('"', '""')}"`;
}

function topKeys(
  database: IndexDatabase,
  scope: Scope,
  anyTerm: string,
  demand: string,
  depth: number,
): number[] {
  // The plus keeps SQLite from running the match again for each candidate.
  const filters = [
    scope.some((part) => part !== null) && `AND rowid >> ${SECTION_BITS} IN scoped`,
    demand !== '' && 'AND +rowid IN demanded',
  ]
    .filter(Boolean)
    .join(' ');
  const [[keys] = []] = database.rows<[string]>(
    `WITH scoped AS MATERIALIZED (SELECT key FROM documents WHERE ${IN_SCOPE}),
      demanded AS MATERIALIZED (
        SELECT rowid FROM body WHERE body MATCH ?4 UNION ALL SELECT rowid FROM head WHERE head MATCH ?4
        UNION ALL SELECT rowid FROM seam WHERE seam MATCH ?4),
      scores AS MATERIALIZED (
        SELECT rowid AS key, bm25(body) AS score FROM body WHERE body MATCH ?3 ${filters}
        UNION ALL
        SELECT rowid, ${HEAD_WEIGHT} * bm25(head) FROM head WHERE head MATCH ?3 ${filters})
    SELECT json_group_array(key) FROM (SELECT key FROM scores GROUP BY key ORDER BY sum(score), key LIMIT ?5)`,
    ...scope,
    anyTerm,
    demand,
    BigInt(depth),
  );
  return JSON.parse(keys ?? '[]') as number[];
}
