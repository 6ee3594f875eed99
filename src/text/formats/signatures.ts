// Quick tests of a file's bytes. They run on the main thread, so none of them parses anything.

export type Signature = (bytes: Buffer) => boolean;

const HEAD_BYTES = 2048;
export const COMPOUND_FILE_START = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';

/** The first bytes, read as Latin-1, match. */
export function startsLike(pattern: RegExp): Signature {
  return (bytes) => pattern.test(bytes.toString('latin1', 0, HEAD_BYTES));
}

/** A zip archive that names one of these. Paths, and OpenDocument's type, are not compressed. */
export function zipWith(...marks: string[]): Signature {
  return (bytes) =>
    bytes.toString('latin1', 0, 4) === 'PK\x03\x04' && marks.some((mark) => bytes.includes(mark));
}

/** The container of Office 97 and Outlook, with a stream of this name. */
export function compoundFileWith(stream: string): Signature {
  return (bytes) =>
    bytes.toString('latin1', 0, 8) === COMPOUND_FILE_START && bytes.includes(stream, 0, 'utf16le');
}

export function anyOf(...signatures: Signature[]): Signature {
  return (bytes) => signatures.some((signature) => signature(bytes));
}
