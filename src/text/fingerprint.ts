import { hash } from 'node:crypto';

/** A text's length and hash. With it, a later text can be told to be the same, or to have only grown. */
export function fingerprintOf(text: string): string {
  return `${text.length}.${hash('sha1', text, 'base64url').slice(0, 10)}`;
}

/** The text that had this fingerprint, if `text` still begins with it. */
export function earlierText(text: string, fingerprint: string): string | undefined {
  const beginning = text.slice(0, Number.parseInt(fingerprint, 10));
  return fingerprintOf(beginning) === fingerprint ? beginning : undefined;
}
