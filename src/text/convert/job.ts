import { DocsError, type Problem } from '../../support/errors.js';
import { quote } from '../../support/format.js';
import type { DocumentText } from '../decode.js';

export interface ConversionJob {
  readonly id: string;
  readonly bytes: Uint8Array;
  readonly encoding: string;
}

/** Plain data, because an error's class does not survive the way out of a worker. */
export type ConversionResult = DocumentText | { readonly problem: Problem; readonly message: string };

export const PARSER_CRASHED = 'the parser crashed';

/** Whether a failure says as much about the machine at that moment as about the file. */
export function isPassing(result: ConversionResult): boolean {
  return 'problem' in result && (result.problem === 'timeout' || result.problem === 'unavailable');
}

export function encrypted(id: string): DocsError {
  return new DocsError('encrypted', `${quote(id)} is encrypted. Save a copy without the password.`);
}

export function damaged(id: string, kind: string): DocsError {
  return new DocsError(
    'damaged',
    `${quote(id)} is damaged, truncated or not really ${kind}. Open it in its program and save it again.`,
  );
}

export function tooLargeToConvert(id: string, why: string): DocsError {
  return new DocsError(
    'too-large',
    `${quote(id)} is too large to convert: ${why}. Split it into smaller files.`,
  );
}
