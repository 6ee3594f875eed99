import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { IndexedDocument, PackedSections, Prepared } from './messages.js';

const PAGE = 5000;
/** A postponed document matches no version, so it is tried again. */
const VERSION = "iif(postponed, '', version)";

/** A page of what is indexed, in key order. */
export function listIndexed(
  database: IndexDatabase,
  after: number,
): { documents: IndexedDocument[]; last: number | undefined } {
  const rows = database.rows<[number, string, string]>(
    `SELECT key, id, ${VERSION} FROM documents WHERE key > ? ORDER BY key LIMIT ${PAGE}`,
    after,
  );
  return { documents: rows.map(([, id, version]) => ({ id, version })), last: rows.at(-1)?.[0] };
}

export function applyUpdates(database: IndexDatabase, updates: readonly Prepared[]): void {
  database.write(() => {
    const changed = updates.filter((update) => removeOutdated(database, update));
    // Only after all deletions: FTS5 writes a segment each time it goes back to a lower key.
    const added = changed.flatMap(({ id, entry }) =>
      entry ? { key: insertDocument(database, id, entry), ...entry.sections } : [],
    );
    // One statement for the whole batch, since a call for each section costs more than its insert.
    const insertAll = (into: string, columns: string, list: keyof PackedSections): void =>
      void database.run(
        `INSERT INTO ${into} SELECT (document.key << ${SECTION_BITS}) + section.key, ${columns}
        FROM json_each(?) AS document, json_each(document.value) AS section WHERE section.value NOT NULL`,
        `{${added.map((sections) => `"${sections.key}":${sections[list]}`).join()}}`,
      );
    insertAll('sections', 'section.value ->> 0, section.value ->> 1', 'locations');
    insertAll('body (rowid, terms)', 'section.value', 'bodies');
    insertAll('head (rowid, terms)', 'section.value', 'heads');
    insertAll('gram (rowid, terms)', 'section.value', 'grams');
    insertAll('seam (rowid, terms)', 'section.value', 'seams');
  });
}

/** Returns false when another server on the same cache has already written this version. */
function removeOutdated(database: IndexDatabase, { id, entry }: Prepared): boolean {
  const [stored] = database.rows<[number, string]>(`SELECT key, ${VERSION} FROM documents WHERE id = ?`, id);
  if (stored && stored[1] === entry?.version) return false;
  if (stored) remove(database, stored[0]);
  return true;
}

function insertDocument(database: IndexDatabase, id: string, entry: NonNullable<Prepared['entry']>): number {
  return database.run(
    'INSERT INTO documents (id, version, title, length, tags, postponed, unread) VALUES (?, ?, ?, ?, ?, ?, ?)',
    id,
    entry.version,
    entry.title,
    entry.length,
    JSON.stringify(entry.tags),
    Number(entry.isPostponed),
    Number(entry.isUnread),
  );
}

function remove(database: IndexDatabase, key: number): void {
  const range = [key, key + 1].map((bound) => BigInt(bound * 2 ** SECTION_BITS));
  const inRange = 'FROM sections WHERE key >= ? AND key < ?';
  for (const table of ['body', 'head', 'gram', 'seam']) {
    database.run(`DELETE FROM ${table} WHERE rowid IN (SELECT key ${inRange})`, ...range);
  }
  database.run(`DELETE ${inRange}`, ...range);
  database.run('DELETE FROM documents WHERE key = ?', key);
}
