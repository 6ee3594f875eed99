import { DocsError } from '../support/errors.js';
import { formatBytes, MIB } from '../support/format.js';

/** The SDK's clients close the connection past 10 MiB, and count the start of the next message too. */
export const MAX_ANSWER_BYTES = 10 * MIB - 96 * 1024;
const MOST_BYTES_PER_CHARACTER = 6;

export function base64Length(bytes: number): number {
  return 4 * Math.ceil(bytes / 3);
}

export function refuseOversize(bytes: number, what: string, advice: string): void {
  if (bytes <= MAX_ANSWER_BYTES) return;
  throw new DocsError(
    'too-large',
    `${what} is too large to send: ${formatBytes(bytes)} as a message, and the limit is 10 MiB with its envelope. ${advice}`,
  );
}

/** Measures text as JSON, where a control character takes six bytes. */
export function refuseOversizeText(text: string, what: string, advice: string): void {
  if (text.length * MOST_BYTES_PER_CHARACTER <= MAX_ANSWER_BYTES) return;
  refuseOversize(Buffer.byteLength(JSON.stringify(text)), what, advice);
}
