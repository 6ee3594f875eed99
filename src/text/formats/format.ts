import { DocsError } from '../../support/errors.js';
import type { DocumentText } from '../document-text.js';

/** What a converter is given. It never learns the file's name, so its result still holds after a rename. */
export interface Source {
  readonly bytes: Uint8Array;
  /** In lower case, without the dot. */
  readonly extension: string;
}

/** A DocsError that it throws has a message that goes on from the file's name: "is encrypted. …". */
export type Convert = (source: Source) => DocumentText | Promise<DocumentText>;

export function encrypted(): DocsError {
  return new DocsError('encrypted', 'is encrypted. Save a copy without the password.');
}

export function damaged(kind: string): DocsError {
  return new DocsError(
    'damaged',
    `is damaged, truncated or not really ${kind}. Open it in its program and save it again.`,
  );
}

export function tooLarge(why: string): DocsError {
  return new DocsError('too-large', `is too large to convert: ${why}. Split it into smaller files.`);
}
