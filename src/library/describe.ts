import type { Document } from '../folder/document.js';
import { fileTypeOf } from '../text/file-types.js';
import { uriOf } from './uris.js';

/** A document as `resources/list` and `docs-mcp list --json` show it. */
export interface Description {
  readonly uri: string;
  readonly name: string;
  readonly mimeType: string | undefined;
  readonly size: number;
  readonly annotations: { readonly lastModified: string };
}

const YEAR_1_MS = -62_135_596_800_000;
const END_OF_YEAR_9999_MS = 253_402_300_799_000;

export function describeDocument({ id, size, mtimeMs }: Document): Description {
  const { mimeType } = fileTypeOf(id);
  return {
    uri: uriOf('documents', id),
    name: id,
    mimeType,
    size,
    annotations: { lastModified: isoDate(mtimeMs) },
  };
}

/** Clamped to four-digit years: clients reject the whole list for one date outside them. */
export function isoDate(ms: number): string {
  const clamped = Math.min(Math.max(Math.round(ms), YEAR_1_MS), END_OF_YEAR_9999_MS);
  return new Date(clamped).toISOString();
}
