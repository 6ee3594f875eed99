import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { RankedSection, Ranking, RankRequest } from './messages.js';
import { HAS_TAG, scopeOf, scoredKeys } from './score.js';
import { unpackLocation } from './section-location.js';

const MAX_COPIES = 20;

/** The best sections, with copies folded into one and no document given more than its share. */
export function rank(database: IndexDatabase, request: RankRequest): Ranking {
  const scope = scopeOf(request);
  const [, tag] = scope;
  const allowed = request.ids && new Set(request.ids);
  const ranked: RankedSection[] = [];
  const seenKeys = new Set<number>();
  const seenHashes = new Set<number>();
  const hitsByDocument = new Map<number, number>();
  let hasMore = false;

  for (const key of scoredKeys(database, request, scope)) {
    const documentKey = Math.floor(key / 2 ** SECTION_BITS);
    if (seenKeys.has(key)) continue;
    seenKeys.add(key);
    const isFull = (hitsByDocument.get(documentKey) ?? 0) >= request.perDocument;
    if (isFull && hasMore) continue;
    const [row] = database.rows<[string, string, number, string]>(
      'SELECT id, version, hash, location FROM sections, documents WHERE sections.key = ? AND documents.key = ?',
      key,
      documentKey,
    );
    if (!row || seenHashes.has(row[2])) continue;
    if (isFull || ranked.length === request.limit) {
      hasMore = true;
      if (ranked.length === request.limit) break;
      continue;
    }
    const [id, version, hash, location] = row;
    seenHashes.add(hash);

    const holders = database.rows<[number, string, string]>(
      `SELECT DISTINCT documents.key, id, version
      FROM sections CROSS JOIN documents ON documents.key = sections.key >> ${SECTION_BITS}
      WHERE hash = ?1 AND ${HAS_TAG} AND documents.key != ?3 LIMIT ?4`,
      hash,
      tag,
      documentKey,
      // The ids are checked here rather than in SQL, which would parse a long list of them for each hit.
      BigInt(allowed ? -1 : MAX_COPIES),
    );
    const copies = holders.filter(([, copyId]) => allowed?.has(copyId) ?? true).slice(0, MAX_COPIES);
    for (const holder of [documentKey, ...copies.map(([copyKey]) => copyKey)]) {
      hitsByDocument.set(holder, (hitsByDocument.get(holder) ?? 0) + 1);
    }
    ranked.push({
      id,
      version,
      location: unpackLocation(location),
      copies: copies.map(([, copyId, copyVersion]) => ({ id: copyId, version: copyVersion })),
    });
    if (ranked.length === request.limit && hasMore) break;
  }
  const unread = database.rows<[string]>('SELECT id FROM documents WHERE unread').map(([id]) => id);
  return { sections: ranked, hasMore, unread: unread.filter((id) => allowed?.has(id) ?? true) };
}
