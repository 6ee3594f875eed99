// An `@` after a word is an e-mail address. Chinese, Japanese and Korean may put no space before a mention,
// and an underscore that starts a word is Markdown's italics.
const START = String.raw`(?<![\p{L}\p{N}+\-](?<![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])|[\p{L}\p{N}]_{1,3})[@＠]`;
const MENTION = new RegExp(
  String.raw`(?:${START}|(?<![\w\]])|(?<=\]\]))!?(\[\[[^\[\]\n]{1,1000}\]\])|${START}(?:"((?:[^"\\\n]|\\.){1,1000})"|“([^”\n]{1,1000})”|"?((?=\.?[^\s".,;:!?)\]}])[^\s"]{1,1000}|\.{1,2}/[^\s"]{1,1000}))`,
  'gu',
);
const UNFINISHED = new RegExp(String.raw`${START}(?:"([^"\n]{0,1000})|([^\s"]{0,1000}))$`, 'u');
/** Where the sentence around an unquoted mention may take over, unless that is inside a range such as `2..5`. */
const POSSIBLE_END =
  /(?!(?<=\d)(?:[,–]|\.\.)\d)(?:[,;:!?)\]}>'’”`*。，、；：！？）」]|\.(?![\p{L}\p{N}])|_(?![\p{L}\p{N}_])|(?<=\w)[^\x00-\u024f])/gu;
const MAX_READINGS = 8;
/** The words after an unquoted mention, as far as they could be the rest of its name. */
const NEXT_WORDS = /^(?: [^\s@"]+){1,12}/;
const EXTENSION = /\.[\p{L}\p{N}]{1,8}(?![\p{L}\p{N}])/gu;

export interface Mention {
  /** What it may name, longest first: `@plan.md,` could be a file with a comma. */
  readonly readings: readonly [string, ...string[]];
  /** The offset just past it, given the reading that was meant. */
  endFor(reading: string): number;
}

export function nextMention(message: string, from: number): Mention | undefined {
  MENTION.lastIndex = from;
  const match = MENTION.exec(message);
  if (!match) return undefined;
  const [whole, wikilink, quoted, curlyQuoted, bare] = match;
  if (bare === undefined) {
    const name = wikilink ?? curlyQuoted ?? unescapeName(quoted ?? '');
    return { readings: [name], endFor: () => match.index + whole.length };
  }
  const pathStart = bare.indexOf('://') + 1;
  const ends = [...bare.matchAll(POSSIBLE_END)]
    .filter(({ index }) => index >= pathStart)
    .slice(0, MAX_READINGS);
  const shorter = ends.map(({ index }) => bare.slice(0, index)).filter(Boolean);
  // A heading or lines after the name would swallow whatever came next, so there the first possible end counts.
  const partStart = bare.search(/#|:\d/);
  const withPart = partStart < 0 ? undefined : shorter.find(({ length }) => length > partStart);
  const longer = partStart < 0 ? withNextWords(bare, message.slice(match.index + whole.length)) : [];
  const readings = [...shorter, bare, ...longer].toReversed();
  return {
    readings: (withPart ? [withPart, ...readings] : readings) as [string, ...string[]],
    endFor: (reading) => match.index + whole.length - bare.length + reading.length,
  };
}

/** People leave out the quotes around a name with spaces, and hosts strip them. Such a name ends in an extension. */
function withNextWords(firstWord: string, rest: string): string[] {
  const [words = ''] = NEXT_WORDS.exec(rest.slice(0, 300)) ?? [];
  const extensions = [...words.matchAll(EXTENSION)].slice(0, MAX_READINGS);
  const names = extensions.map(
    (extension) => firstWord + words.slice(0, extension.index + extension[0].length),
  );
  // A terminal writes a dropped file's spaces with a backslash.
  return names.map((name) => name.replaceAll('\\ ', ' '));
}

function unescapeName(quoted: string): string {
  return quoted.replace(/\\(["\\n])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
}

/** The mention still being typed at the end of a message. */
export function lastMention(message: string): { before: string; typed: string } | undefined {
  const match = UNFINISHED.exec(message);
  return match ? { before: message.slice(0, match.index), typed: match[1] ?? match[2] ?? '' } : undefined;
}

export function writeMention(id: string): string {
  if (/^[\p{L}\p{N}_][^\s"]*$/u.test(id)) return `@${id}`;
  return `@"${id.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
