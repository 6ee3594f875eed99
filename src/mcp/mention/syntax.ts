// An `@` after a word is an e-mail address. Chinese and Japanese put no space before a mention.
const START = String.raw`(?<![\p{L}\p{N}_+\-](?<![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]))@`;
const MENTION = new RegExp(
  String.raw`${START}(?:"((?:[^"\\\n]|\\.){1,1000})"|“([^”\n]{1,1000})”|((?=\.?[^\s".,;:!?)\]}])[^\s"]{1,1000}|\.{1,2}/[^\s"]{1,1000}))`,
  'gu',
);
const UNFINISHED = new RegExp(String.raw`${START}(?:"([^"\n]{0,1000})|([^\s"]{0,1000}))$`, 'u');
/** Where the sentence around an unquoted mention may take over. */
const POSSIBLE_END = /[,;:!?)\]}>'’”`*。，、；：！？）」]|\.(?![\p{L}\p{N}])|(?<=\w)[^\x00-\u024f]/gu;
const MAX_READINGS = 8;

export interface Mention {
  /** What it may name, longest first: `@plan.md,` could be a file with a comma. */
  readonly readings: readonly string[];
  /** The offset just past it, given the reading that was meant. */
  endFor(reading: string): number;
}

export function nextMention(message: string, from: number): Mention | undefined {
  MENTION.lastIndex = from;
  const match = MENTION.exec(message);
  if (!match) return undefined;
  const [whole, quoted, curlyQuoted, bare] = match;
  if (bare === undefined) {
    const name =
      curlyQuoted ?? quoted?.replace(/\\(["\\n])/g, (_, kept: string) => (kept === 'n' ? '\n' : kept));
    return { readings: [name ?? ''], endFor: () => match.index + whole.length };
  }
  const cuts = [...bare.matchAll(POSSIBLE_END)]
    .slice(0, MAX_READINGS)
    .map(({ index }) => bare.slice(0, index));
  return {
    readings: [bare, ...cuts.filter(Boolean).toReversed()],
    endFor: (reading) => match.index + 1 + reading.length,
  };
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
