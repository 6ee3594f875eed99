// Only English has a stemmer here. In any other language, words are also matched by their runs of a few
// letters, which finds `Rechnung` in `Rechnungen` and `Vertrag` in `Mietvertrag` without knowing German.
import { foldLoosely, isAscii } from '../support/unicode.js';
import { STARTS_UNSPACED } from './analyse.js';

const WORD = /[\p{L}\p{M}]{2,40}/gu;
/** Common in English, and words in few other languages. */
const ENGLISH_MARKER = /\b(?:the|and|with|that|this|you|from|which|have|are|not|when|should)\b/gi;
/** English has one in about 60 characters, and even a reference page one in a few hundred. */
const MAX_CHARACTERS_PER_MARKER = 1500;
const SAMPLE_LENGTH = 20_000;
/** These scripts leave out vowels, so three letters say as much as four do elsewhere. */
const HAS_SHORT_WORDS = /^[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const FOREIGN_LETTER = /[\u00c0-\u1fff\ufb1d-\ufefc]/;
const MIN_SHARED = 0.55;

/** English text gets no grams, which would make its index several times larger. */
export function isEnglish(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const markers = sample.match(ENGLISH_MARKER)?.length ?? 0;
  const foreignWords = isAscii(sample) ? 0 : (sample.match(/[\u00c0-\u1fff]+/g)?.length ?? 0);
  return markers * MAX_CHARACTERS_PER_MARKER > sample.length && markers > foreignWords;
}

/** The grams of a text's different words. In an English text, only words with foreign letters have any. */
export function gramsOfText(text: string, isInEnglish: boolean): string[] {
  if (isInEnglish && !FOREIGN_LETTER.test(text)) return [];
  const words = [...new Set(text.replace(/(?<=\p{L})-(?=\p{Ll})/gu, '').match(WORD))];
  return words.filter((word) => !isInEnglish || !isAscii(word)).flatMap(gramsOf);
}

/** With `_` for the word's two ends. Scripts without spaces are indexed in pairs of characters already. */
export function gramsOf(word: string): string[] {
  if (STARTS_UNSPACED.test(word)) return [];
  // An umlaut may be typed with or without its e.
  const padded = `_${foldLoosely(word).replace(/([aou])e/g, '$1')}_`;
  const size = HAS_SHORT_WORDS.test(word) ? 3 : 4;
  const grams: string[] = [];
  for (let start = 0; start + size <= padded.length; start++) grams.push(padded.slice(start, start + size));
  return grams;
}

/** Whether two words, given as grams, look like forms of one word, or like a compound and its part. */
export function areRelated(one: readonly string[], other: readonly string[]): boolean {
  const shared = one.filter((gram) => other.includes(gram)).length;
  return shared >= 2 && shared >= MIN_SHARED * Math.min(one.length, other.length);
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}
