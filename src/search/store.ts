import { foldLoosely } from '../support/unicode.js';
import type { ConversionResult } from '../text/convert/job.js';
import { type DocumentText, decode } from '../text/decode.js';
import { type IndexDatabase, SECTION_BITS } from './database.js';
import type { IndexedDocument, Source, Update } from './protocol.js';
import { splitDocument } from './sections.js';

const PAGE = 5000;

/** A page of what is indexed, in key order. A postponed document has no version, so it is tried again. */
export function listIndexed(
  database: IndexDatabase,
  after: number,
): { documents: IndexedDocument[]; last: number | undefined } {
  const rows = database.rows<[number, string, string]>(
    `SELECT key, id, iif(postponed, '', version) FROM documents WHERE key > ? ORDER BY key LIMIT ${PAGE}`,
    after,
  );
  return { documents: rows.map(([, id, version]) => ({ id, version })), last: rows.at(-1)?.[0] };
}

export function storedConversion(
  database: IndexDatabase,
  { id, version }: IndexedDocument,
): ConversionResult | undefined {
  const json = database.rows<[string]>(
    'SELECT result FROM documents JOIN conversions USING (key) WHERE id = ? AND version = ?',
    id,
    version,
  )[0]?.[0];
  return json === undefined ? undefined : (JSON.parse(json) as ConversionResult);
}

export function applyUpdates(database: IndexDatabase, updates: readonly Update[]): void {
  // The slow part comes before the write lock, which other servers may be waiting for.
  const prepared = updates
    .filter((update) => !update.source || !isIndexed(database, update))
    .map((update) => ({ update, parts: update.source && splitDocument(update.id, textOf(update.source)) }));
  if (prepared.length === 0) return;

  database.write(() => {
    // All deletions first: FTS5 writes a segment each time it goes back to a lower key.
    for (const { update } of prepared) remove(database, update.id);
    for (const { update, parts } of prepared) {
      if (!update.source || !parts) continue;
      const key = database.run(
        'INSERT INTO documents (id, version, tags, postponed) VALUES (?, ?, ?, ?)',
        update.id,
        update.version,
        JSON.stringify(parts.tags.map(foldLoosely)),
        Number(update.source.kind === 'postponed'),
      );
      if (update.source.kind === 'converted') {
        database.run('INSERT INTO conversions VALUES (?, ?)', key, JSON.stringify(update.source.result));
      }
      for (const [position, section] of parts.sections.slice(0, 2 ** SECTION_BITS).entries()) {
        const rowid = BigInt(key * 2 ** SECTION_BITS + position);
        database.run(
          'INSERT INTO sections VALUES (?, ?, ?)',
          rowid,
          section.hash,
          JSON.stringify(section.place),
        );
        database.run('INSERT INTO body (rowid, terms) VALUES (?, ?)', rowid, section.bodyTerms);
        database.run('INSERT INTO head (rowid, terms) VALUES (?, ?)', rowid, section.headTerms);
      }
    }
  });
}

/** True when another server on the same cache got there first. */
function isIndexed(database: IndexDatabase, { id, version }: IndexedDocument): boolean {
  return (
    database.rows('SELECT 1 FROM documents WHERE id = ? AND version = ? AND NOT postponed', id, version)
      .length > 0
  );
}

function textOf(source: Source): DocumentText {
  if (source.kind === 'bytes') return { text: decode(source.bytes, source.encoding) ?? '' };
  return source.kind === 'converted' && 'text' in source.result ? source.result : { text: '' };
}

function remove(database: IndexDatabase, id: string): void {
  const key = database.rows<[number]>('SELECT key FROM documents WHERE id = ?', id)[0]?.[0];
  if (key === undefined) return;
  const range = [key, key + 1].map((bound) => BigInt(bound * 2 ** SECTION_BITS));
  const inRange = 'FROM sections WHERE key >= ? AND key < ?';
  database.run(`DELETE FROM body WHERE rowid IN (SELECT key ${inRange})`, ...range);
  database.run(`DELETE FROM head WHERE rowid IN (SELECT key ${inRange})`, ...range);
  database.run(`DELETE ${inRange}`, ...range);
  database.run('DELETE FROM conversions WHERE key = ?', key);
  database.run('DELETE FROM documents WHERE key = ?', key);
}
