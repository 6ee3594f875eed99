import { foldLoosely } from '../support/unicode.js';
import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { RankRequest } from './protocol.js';

const HEAD_WEIGHT = 0.5;

/** The documents that `ids` and `tag` leave, bound as ?1 and ?2. A tag covers those nested under it. */
export const IN_SCOPE = `(?1 IS NULL OR id IN (SELECT value FROM json_each(?1)))
  AND (?2 IS NULL OR EXISTS (SELECT 1 FROM json_each(tags) WHERE instr(value || '/', ?2 || '/') = 1))`;

export type Scope = readonly [ids: string | null, tag: string | null];

export function scopeOf({ ids, tag }: RankRequest): Scope {
  return [ids ? JSON.stringify(ids) : null, tag ? foldLoosely(tag).replace(/^#/, '') : null];
}

/** The keys of matching sections, best first. Each batch is worked out only when the last was not enough. */
export function* scoredKeys(database: IndexDatabase, request: RankRequest, scope: Scope): Generator<number> {
  const { terms, required, preferred } = request.query;
  const anyTerm = terms.map((term) => phrase([term])).join(' OR ');
  for (const demand of [...preferred.map((run) => [...required, run]), required]) {
    const allRuns = demand.map(phrase).join(' AND ');
    for (const depth of [40 * request.limit, 1_000_000]) {
      const keys = topKeys(database, scope, anyTerm, allRuns, depth);
      yield* keys;
      if (keys.length < depth) break;
    }
  }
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
        SELECT rowid FROM body WHERE body MATCH ?4 UNION ALL SELECT rowid FROM head WHERE head MATCH ?4),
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
