import { copyFinder } from './copies.js';
import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { PlacesRequest, RankedSection } from './messages.js';
import { unpackLocation } from './section-location.js';

/** Turns passages that are near in meaning into sections, so that both kinds of hit are checked and shown alike. */
export function sectionsAt(database: IndexDatabase, request: PlacesRequest): RankedSection[] {
  const copiesOf = copyFinder(database, request);
  const byHash = new Map<number, RankedSection>();
  for (const { id, fingerprint, offset, similarity } of request.places) {
    // There is none while the two indexes hold different texts of the document.
    const [row] = database.rows<[number, string, number, string]>(
      `SELECT sections.key, version, hash, location FROM documents CROSS JOIN sections
      WHERE id = ? AND fingerprint = ? AND location ->> 1 > ?
        AND sections.key >= documents.key << ${SECTION_BITS} AND sections.key < (documents.key + 1) << ${SECTION_BITS}
      ORDER BY sections.key LIMIT 1`,
      id,
      fingerprint,
      offset,
    );
    if (!row) continue;
    const [key, version, hash, packed] = row;
    if (byHash.has(hash)) continue;
    const location = { ...unpackLocation(packed), passageStart: offset };
    const unmatched = { coverage: 0, hasGrams: false, tier: 0, isByMeaning: true };
    byHash.set(hash, {
      id,
      version,
      fingerprint,
      key,
      location,
      score: similarity,
      copies: copiesOf({ hash, key }),
      ...unmatched,
    });
  }
  return [...byHash.values()];
}
