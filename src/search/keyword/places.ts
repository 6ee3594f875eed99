import { copyFinder } from './copies.js';
import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { IndexedSection, PlacesRequest, RankedSection } from './messages.js';
import { type SectionLocation, unpackLocation } from './section-location.js';

const WITHOUT_KEYWORDS = { coverage: 0, hasGrams: false, tier: 0, isByMeaning: true };

/**
 * Turns passages that are near in meaning into sections, so that both kinds of hit are checked and shown alike.
 * Sections that share a passage become one, since any of them may be the reason.
 */
export function sectionsAt(database: IndexDatabase, request: PlacesRequest): RankedSection[] {
  const copiesOf = copyFinder(database, request);
  return request.places.flatMap(({ id, fingerprint, start, end, similarity }) => {
    const rows = database.rows<[number, string, number, string]>(
      `SELECT sections.key, version, hash, location FROM documents CROSS JOIN sections
      WHERE id = ? AND fingerprint = ? AND location ->> 1 > ? AND location ->> 0 < ?
        AND sections.key >= documents.key << ${SECTION_BITS} AND sections.key < (documents.key + 1) << ${SECTION_BITS}
      ORDER BY sections.key`,
      id,
      fingerprint,
      start,
      end,
    );
    // There are none while the two indexes hold different texts of the document.
    if (!rows[0]) return [];
    const [key, version] = rows[0];
    const location = { ...joined(rows.map(([, , , packed]) => unpackLocation(packed))), passageStart: start };
    const found = copiesOfAll(rows.map(([sectionKey, , hash]) => copiesOf({ hash, key: sectionKey })));
    const copies = found.map((copy) => {
      const passageStart = Math.min(copy.location.end, copy.location.start + start - location.start);
      return { ...copy, location: { ...copy.location, passageStart } };
    });
    return { id, version, fingerprint, key, location, copies, score: similarity, ...WITHOUT_KEYWORDS };
  });
}

/** The documents that hold every one of the sections, in a row. */
function copiesOfAll([ofFirst = [], ...ofOthers]: ReadonlyArray<
  readonly IndexedSection[]
>): IndexedSection[] {
  return ofFirst.flatMap((copy) => {
    const locations = [copy.location];
    for (const copies of ofOthers) {
      const next = copies.find(
        ({ id, location }) => id === copy.id && location.start === locations.at(-1)?.end,
      );
      if (!next) return [];
      locations.push(next.location);
    }
    return { ...copy, location: joined(locations) };
  });
}

/** From the first to the last, under the headings that they share. */
function joined(locations: readonly SectionLocation[]): SectionLocation {
  const first = locations[0] as SectionLocation;
  const last = locations.at(-1) as SectionLocation;
  const differsAt = first.trail.findIndex((heading, level) =>
    locations.some(({ trail }) => trail[level] !== heading),
  );
  const trail = differsAt < 0 ? first.trail : first.trail.slice(0, differsAt);
  return { ...first, end: last.end, lines: [first.lines[0], last.lines[1]], trail };
}
