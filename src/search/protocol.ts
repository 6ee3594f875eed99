import type { ConversionResult } from '../text/convert/job.js';
import type { Place } from './place.js';
import type { Query } from './query.js';

/** Raise it when the schema, the analyser, the splitting or a converter changes: old caches are then rebuilt. */
export const INDEX_FORMAT = 1;

export type Source =
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array; readonly encoding: string }
  | { readonly kind: 'converted'; readonly result: ConversionResult }
  | { readonly kind: 'name-only' }
  /** The file could not be had this time. It is indexed by name, and tried again. */
  | { readonly kind: 'postponed' };

/** Without a source, the document is taken out of the index. */
export type Update =
  | { readonly id: string; readonly version: string; readonly source: Source }
  | { readonly id: string; readonly source?: undefined };

/** JSON arrays with an item for each section, which SQLite unpacks itself. */
export interface PackedSections {
  /** Each is the section's hash and its packed place. */
  readonly places: string;
  readonly bodies: string;
  readonly heads: string;
}

/** An update with its text analysed, ready to be written. */
export interface Prepared {
  readonly id: string;
  readonly entry?: {
    readonly version: string;
    readonly isPostponed: boolean;
    readonly tags: readonly string[];
    readonly sections: PackedSections;
    readonly conversion: ConversionResult | undefined;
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
  readonly place: Place;
  /** Other documents that hold the same section. */
  readonly copies: readonly IndexedDocument[];
}
