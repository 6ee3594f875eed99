import { type Document, isMap, isNode, parseDocument } from 'yaml';

/** The failsafe schema leaves every scalar as it is written: `1.10` and `no` stay strings. */
const OPTIONS = { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent', prettyErrors: false } as const;
/** Any line that does not go on with the entry above it. */
const ENTRY_START = /^(?=[^\s#\]}-])/m;
const KEY = /^["']?([^"':\n]+)["']?[ \t]*:/;
/** One line that YAML reads as it stands, with or without quotes. */
const SIMPLE_VALUE = /^ +(?:"([^"\\\n]*)"|'([^'\n]*)'|([\p{L}\p{N}][^#\n]*))\n*$/u;
const NULL_VALUE = /^\s*(?:~|null)\s*$/i;

/** The entries of a block, each as its source. */
export function yamlEntries(block: string): string[] {
  return block.replace(/\r\n?/g, '\n').split(ENTRY_START);
}

/** Parses one entry alone, which is much faster. `key` matches an entry up to its colon. */
export function yamlValue(entries: readonly string[], key: RegExp): unknown {
  const entry = entries.find((candidate) => key.test(candidate));
  if (entry === undefined) return undefined;
  const source = entry.replace(key, '');
  if (NULL_VALUE.test(source)) return undefined;
  const simple = SIMPLE_VALUE.exec(source);
  if (simple) return simple[1] ?? simple[2] ?? simple[3];
  // An alias needs the entry that holds its anchor.
  const needed = source.includes('*') ? entries : [entry];
  return readYaml(needed).get(keyOf(entry));
}

/** An entry with a mistake in it is taken as plain text, and does not cost the others. */
export function readYaml(entries: readonly string[]): Map<string, unknown> {
  const values = new Map<string, unknown>();
  for (const entry of entries) {
    if (KEY.test(entry)) values.set(keyOf(entry), asPlainText(entry));
  }
  const document = parse(entries.join('')) ?? parse(entries.filter(parse).join(''));
  if (!document || !isMap(document.contents)) return values;
  for (const { key, value } of document.contents.items) {
    try {
      values.set(String(key), isNode(value) ? value.toJS(document, { mapAsMap: true }) : '');
    } catch {
      // An alias with no anchor, as in `title: *Draft*`. The plain text stands.
    }
  }
  return values;
}

function parse(source: string): Document | undefined {
  try {
    const document = parseDocument(source, OPTIONS);
    return document.errors.length === 0 && isMap(document.contents) ? document : undefined;
  } catch {
    return undefined;
  }
}

function keyOf(entry: string): string {
  return KEY.exec(entry)?.[1]?.trim() ?? '';
}

function asPlainText(entry: string): string | string[] {
  const value = entry
    .replace(KEY, '')
    .replace(/\n[ \t]*#.*/g, '')
    .trim();
  if (!value.startsWith('- ')) return value;
  return value.split('\n').map((item) => item.trim().replace(/^- +/, ''));
}
