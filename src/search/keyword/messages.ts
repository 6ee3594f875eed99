// What passes between the main thread and the index's two worker threads.
import { CONVERTER_VERSION } from '../../text/formats/table.js';
import type { Query } from '../query.js';
import type { SectionLocation } from './section-location.js';

/** Raise it when the schema, the analyser or the splitting changes: old caches are then rebuilt. */
const SCHEMA_VERSION = 3;
export const INDEX_FORMAT = SCHEMA_VERSION * 1000 + CONVERTER_VERSION;

/** JSON arrays with an item for each section, which SQLite unpacks itself. */
export interface PackedSections {
  /** Each is the section's hash and its packed location. */
  readonly locations: string;
  readonly bodies: string;
  readonly heads: string;
  readonly seams: string;
}

/** An update with its text analysed, ready to be written. */
export interface Prepared {
  readonly id: string;
  readonly entry?: {
    readonly version: string;
    readonly isPostponed: boolean;
    readonly isUnread: boolean;
    readonly tags: readonly string[];
    readonly sections: PackedSections;
  };
}

export interface RankRequest {
  readonly query: Query;
  /** When given, only these documents. */
  readonly ids: readonly string[] | undefined;
  readonly tag: string | undefined;
  readonly limit: number;
  readonly perDocument: number;
}

export interface IndexedDocument {
  readonly id: string;
  readonly version: string;
}

export interface RankedSection extends IndexedDocument {
  readonly location: SectionLocation;
  /** Other documents that hold the same section. */
  readonly copies: readonly IndexedDocument[];
}

export interface Ranking {
  readonly sections: RankedSection[];
  /** Whether other sections match too. */
  readonly hasMore: boolean;
  /** The documents, among the given ids, that are indexed by name because their text could not be had. */
  readonly unread: string[];
}
