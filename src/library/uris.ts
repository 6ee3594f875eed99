export const LIST_URI = 'docs://documents';
export const STATS_URI = 'docs://stats';
export const STATUS_URI = 'docs://status';

/** `documents` is the file as it is, `text` its readable text, and `links` its links in and out. */
export type View = 'documents' | 'text' | 'links';

/** The ids that a URI may mean, likeliest first. */
type Ids = readonly [string, ...string[]];

export type Target =
  | { readonly kind: 'list' | 'stats' | 'status' }
  | { readonly kind: 'documents'; readonly ids: Ids }
  | { readonly kind: 'text' | 'links'; readonly ids: Ids };

const FIXED = new Map<string, Target>([
  [LIST_URI, { kind: 'list' }],
  [STATS_URI, { kind: 'stats' }],
  [STATUS_URI, { kind: 'status' }],
]);

const ESCAPED_CHARACTER = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi;

export function templateOf(view: View): string {
  return `docs://${view}/{doc_id}`;
}

export function uriOf(view: View, id: string): string {
  return `docs://${view}/${encodePath(id)}`;
}

export function encodePath(id: string): string {
  if (/^[\w./~-]*$/.test(id)) return id;
  return encodeURIComponent(id)
    .replaceAll('%2F', '/')
    .replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A `%` that starts no valid escape stays as it is. */
export function decodePath(path: string): string {
  return path.replace(ESCAPED_CHARACTER, decodeIfValid);
}

/** Not a URL parse: `#`, `?` and `..` are just characters of an id here. */
export function parseUri(uri: string): Target | undefined {
  const [, view, raw] = /^docs:\/\/(documents|text|links)\/(.+)$/s.exec(uri) ?? [];
  if (raw === undefined) return FIXED.get(uri.replace(/\/$/, ''));
  const decoded = decodePath(raw);
  // Some hosts decode a URI before they send it, so a `%20` may be part of the name.
  return { kind: view as View, ids: decoded === raw ? [raw] : [decoded, raw] };
}

function decodeIfValid(escaped: string): string {
  try {
    return decodeURIComponent(escaped);
  } catch {
    return escaped;
  }
}
