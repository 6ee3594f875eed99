import { TERM_PUNCTUATION } from '../analyse.js';
import { INDEX_FORMAT } from './messages.js';
import { openSqlite, type Sqlite, type Statement, type Value } from './sqlite.js';

/** A section's key is its document's key shifted by this, plus its position: no join is needed to filter. */
export const SECTION_BITS = 20;

const MAX_FREQUENCIES = 10_000;

const FTS = `fts5(terms, content='', contentless_delete=1, tokenize="ascii tokenchars '${TERM_PUNCTUATION}'")`;

const SCHEMA = `
  CREATE TABLE documents (
    key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, version TEXT, fingerprint TEXT, title TEXT,
    length INTEGER, tags TEXT, postponed INTEGER, unread INTEGER);
  CREATE INDEX unread_documents ON documents (id) WHERE unread;
  CREATE TABLE sections (key INTEGER PRIMARY KEY, hash INTEGER, location TEXT);
  CREATE INDEX sections_by_hash ON sections (hash);
  CREATE VIRTUAL TABLE body USING ${FTS};
  CREATE VIRTUAL TABLE head USING ${FTS};
  CREATE VIRTUAL TABLE gram USING ${FTS};
  CREATE VIRTUAL TABLE seam USING ${FTS};
  INSERT INTO body (body, rank) VALUES ('automerge', 8);
  INSERT INTO head (head, rank) VALUES ('automerge', 8);
  PRAGMA user_version = ${INDEX_FORMAT};`;

/** A section's terms; those of its headings and path; and its grams. */
export type Table = 'body' | 'head' | 'gram';

/** Quoted, so that no term is ever read as FTS5 syntax. */
export function phrase(terms: readonly string[]): string {
  return `"${terms.join(' ').replaceAll('"', '""')}"`;
}

export function documentKeyOf(sectionKey: number): number {
  return Math.floor(sectionKey / 2 ** SECTION_BITS);
}

/** The index's tables, in a file that other servers may be using too, or in memory. */
export class IndexDatabase {
  readonly #connection: Sqlite;
  readonly #statements = new Map<string, Statement>();
  readonly #frequencies = new Map<string, number>();
  #dataVersion: number | undefined;

  constructor(path: string, mustWrite = false) {
    this.#connection = openSqlite(path);
    try {
      // Waiting for a lock blocks this thread, and with it searches and the exit, so the main thread tries again instead.
      this.#connection.exec('PRAGMA busy_timeout = 25');
      // Losing the last writes to a power cut is fine: they are made again.
      this.#connection.exec(
        'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 4000000',
      );
      if (mustWrite || this.#format() === 0) this.write(() => this.#createTables());
      if (this.#format() !== INDEX_FORMAT) throw new Error('the cache has another format');
    } catch (error) {
      this.close();
      throw error;
    }
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).rows(values) as Row[];
  }

  /** Returns the key of the last row inserted. */
  run(sql: string, ...values: Value[]): number {
    return this.#prepare(sql).run(values);
  }

  /** How many sections hold a term. */
  frequencyOf(term: string, table: Table = 'body'): number {
    return this.#count(
      `${table} ${term}`,
      `SELECT count(*) FROM ${table} WHERE ${table} MATCH ?`,
      phrase([term]),
    );
  }

  get size(): number {
    return this.#count('', 'SELECT total(length) FROM documents');
  }

  /** Changes when another server writes. */
  get dataVersion(): number | undefined {
    return this.rows<[number]>('SELECT data_version FROM pragma_data_version')[0]?.[0];
  }

  write<T>(work: () => T): T {
    this.#frequencies.clear();
    return this.#transaction('BEGIN IMMEDIATE', work);
  }

  /** Several queries over one state of the index, whatever other servers write meanwhile. */
  read<T>(work: () => T): T {
    return this.#transaction('BEGIN', () => {
      const { dataVersion } = this;
      if (dataVersion !== this.#dataVersion) this.#frequencies.clear();
      this.#dataVersion = dataVersion;
      return work();
    });
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  /** Counting reads a whole list, so counts are kept until the next write. */
  #count(name: string, sql: string, ...values: Value[]): number {
    if (this.#frequencies.size > MAX_FREQUENCIES) this.#frequencies.clear();
    const count = this.#frequencies.get(name) ?? this.rows<[number]>(sql, ...values)[0]?.[0] ?? 0;
    this.#frequencies.set(name, count);
    return count;
  }

  #transaction<T>(begin: string, work: () => T): T {
    this.#connection.exec(begin);
    try {
      const result = work();
      this.#connection.exec('COMMIT');
      return result;
    } finally {
      if (this.#connection.isInTransaction()) this.#connection.exec('ROLLBACK');
    }
  }

  #createTables(): void {
    // Another server may have made them while this one waited for the lock.
    if (this.#format() === 0) this.#connection.exec(SCHEMA);
  }

  #format(): number | undefined {
    return this.rows<[number]>('SELECT user_version FROM pragma_user_version')[0]?.[0];
  }

  #prepare(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
