import { DocsError } from '../support/errors.js';

/** A cursor holds its whole position, so it works after a restart and on another replica. */
export function encodeCursor(position: readonly unknown[]): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

interface Types {
  string: string;
  number: number;
}

export function decodeCursor<const Shape extends ReadonlyArray<keyof Types>>(
  cursor: string,
  shape: Shape,
): { [Index in keyof Shape]: Types[Shape[Index]] } {
  try {
    const position = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[];
    const fits = position.map((value) => typeof value).join() === shape.join();
    if (fits && encodeCursor(position) === cursor) return position as never;
  } catch {
    // Refused below, like any other cursor that is not ours.
  }
  throw invalidCursor();
}

export function invalidCursor(): DocsError {
  return new DocsError(
    'bad-request',
    'Invalid cursor. Pass it exactly as it was given, or start again without one.',
  );
}
