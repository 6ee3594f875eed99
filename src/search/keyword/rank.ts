import { foldTag } from '../../text/tags.js';
import { candidateBatches } from './candidates.js';
import { documentKeyOf, type IndexDatabase, SECTION_BITS } from './database.js';
import type { IndexedSection, RankedSection, Ranking, RankRequest } from './messages.js';
import { rescore, type ScoredSection } from './rescore.js';
import { unpackLocation } from './section-location.js';
import { HAS_TAG } from './term-scores.js';

const MAX_COPIES = 20;

/** The best sections, with copies folded into one and no document given more than its share. */
export function rank(database: IndexDatabase, request: RankRequest): Ranking {
  const allowed = request.ids && new Set(request.ids);
  const tag = request.tag ? foldTag(request.tag) : undefined;
  const ranked: RankedSection[] = [];
  const seenHashes = new Set<number>();
  const hitsByDocument = new Map<string, number>();
  let hasMore = false;
  let isExhausted = true;

  const consider = (section: ScoredSection): void => {
    if (seenHashes.has(section.hash)) return;
    if (ranked.length === request.limit || (hitsByDocument.get(section.id) ?? 0) >= request.perDocument) {
      // One that only grams led to may well be no match.
      if (section.coverage > 0) hasMore = true;
      return;
    }
    seenHashes.add(section.hash);
    const copies = copiesOf(database, section, tag, allowed);
    for (const { id } of [section, ...copies]) hitsByDocument.set(id, (hitsByDocument.get(id) ?? 0) + 1);
    ranked.push({ ...section, copies });
  };
  for (const batch of candidateBatches(database, request)) {
    for (const section of rescore(database, request.query, batch)) consider(section);
    if (ranked.length >= request.enough) {
      isExhausted = false;
      break;
    }
  }

  const unread = database.rows<[string]>('SELECT id FROM documents WHERE unread').map(([id]) => id);
  return { sections: ranked, hasMore, isExhausted, unread: unread.filter((id) => allowed?.has(id) ?? true) };
}

function copiesOf(
  database: IndexDatabase,
  { hash, key }: ScoredSection,
  tag: string | undefined,
  allowed: ReadonlySet<string> | undefined,
): IndexedSection[] {
  const holders = database.rows<[string, string, string, string]>(
    `SELECT id, version, fingerprint, location
    FROM sections CROSS JOIN documents ON documents.key = sections.key >> ${SECTION_BITS}
    WHERE hash = ?1 AND ${HAS_TAG} AND documents.key != ?3 LIMIT ?4`,
    hash,
    tag ?? null,
    documentKeyOf(key),
    // The ids are checked here rather than in SQL, which would parse a long list of them for each hit.
    BigInt(allowed ? -1 : 10 * MAX_COPIES),
  );
  const byId = new Map(
    holders.filter(([id]) => allowed?.has(id) ?? true).map((holder) => [holder[0], holder]),
  );
  return [...byId.values()].slice(-MAX_COPIES).map(([id, version, fingerprint, location]) => ({
    id,
    version,
    fingerprint,
    location: unpackLocation(location),
  }));
}
