import type { Problem } from '../../support/errors.js';
import type { DocumentText } from '../document-text.js';
import type { Source } from '../formats/format.js';

export interface ConversionJob extends Source {
  /** The name of a row in the table of formats. */
  readonly format: string;
}

/** Plain data, because an error's class does not survive the way out of a worker. */
export interface ConversionFailure {
  readonly problem: Problem;
  /** Goes on from the file's name: "is encrypted. …". */
  readonly reason: string;
}

export type ConversionResult = DocumentText | ConversionFailure;

/** For the JavaScript heap of a worker, and again for a parser's WebAssembly memory. */
export const CONVERSION_MEMORY_MIB = 1024;

export const PARSER_CRASHED = 'the parser crashed';

/** Whether the conversion failed for a reason that may pass, such as a busy machine. */
export function isTransient(result: ConversionResult): boolean {
  return 'problem' in result && (result.problem === 'timeout' || result.problem === 'unavailable');
}
