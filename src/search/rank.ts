import { type IndexDatabase, SECTION_BITS } from './database.js';
import { unpackPlace } from './place.js';
import type { RankedSection, RankRequest } from './protocol.js';
import { IN_SCOPE, scopeOf, scoredKeys } from './score.js';

const MAX_COPIES = 20;

/** The best sections, with copies folded into one and no document given more than its share. */
export function rank(database: IndexDatabase, request: RankRequest): RankedSection[] {
  const scope = scopeOf(request);
  const allowed = request.ids && new Set(request.ids);
  const ranked: RankedSection[] = [];
  const seenKeys = new Set<number>();
  const seenHashes = new Set<number>();
  const shares = new Map<number, number>();

  for (const key of scoredKeys(database, request, scope)) {
    const documentKey = Math.floor(key / 2 ** SECTION_BITS);
    if (seenKeys.has(key) || (shares.get(documentKey) ?? 0) >= request.perDocument) continue;
    seenKeys.add(key);
    const [row] = database.rows<[string, string, number, string]>(
      'SELECT id, version, hash, place FROM sections, documents WHERE sections.key = ? AND documents.key = ?',
      key,
      documentKey,
    );
    if (!row || seenHashes.has(row[2])) continue;
    const [id, version, hash, place] = row;
    seenHashes.add(hash);

    const copies = database
      .rows<[number, string, string]>(
        `SELECT DISTINCT documents.key, id, version
        FROM sections CROSS JOIN documents ON documents.key = sections.key >> ${SECTION_BITS}
        WHERE hash = ?3 AND documents.key != ?4 AND ${IN_SCOPE} LIMIT ${MAX_COPIES}`,
        // The ids are checked below: parsing a long list of them again for each hit would be slow.
        null,
        scope[1],
        hash,
        documentKey,
      )
      .filter(([, copyId]) => allowed?.has(copyId) ?? true);
    for (const holder of [documentKey, ...copies.map(([copyKey]) => copyKey)]) {
      shares.set(holder, (shares.get(holder) ?? 0) + 1);
    }
    ranked.push({
      id,
      version,
      place: unpackPlace(place),
      copies: copies.map(([, copyId, copyVersion]) => ({ id: copyId, version: copyVersion })),
    });
    if (ranked.length >= request.limit) break;
  }
  return ranked;
}
