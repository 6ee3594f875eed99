import { foldLoosely } from '../support/unicode.js';
import { analyseToken, STARTS_UNSPACED, TOKEN } from './analyse.js';

export interface Query {
  /** Any of them may match. A repeated one counts twice. */
  readonly terms: readonly string[];
  /** Runs of terms that must all occur. */
  readonly required: readonly (readonly string[])[];
  /** The quoted phrases as typed. */
  readonly phrases: readonly string[];
  /** For a lone identifier: runs of terms whose holders come first, in this order. */
  readonly preferred: readonly (readonly string[])[];
  /** Whether it had more terms than are searched for. */
  readonly isCut: boolean;
}

export const MAX_TERMS = 128;

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being between both but by can could
  did do does doing during each for from had has have having he her here him his how i if in into is it its
  just me might more most must my no nor not of on only or other our over s shall she should so some such t
  than that the their them then there these they this those through to too under until very was we were what
  when where whether which while who whom whose why will with would you your`.split(/\s+/),
);

/** Nothing in a query is syntax, except for pairs of double quotes. */
export function parseQuery(text: string): Query {
  const phrases = [...text.matchAll(/["“”„]([^"“”„]*)["“”]/g)]
    .map((match) => match[1] ?? '')
    .filter((phrase) => wordsOf(phrase).length > 0);
  const tokens = text.match(TOKEN) ?? [];
  const telling = tokens.filter((token) => !STOP_WORDS.has(token.toLowerCase()));
  const analyses = (telling.length > 0 ? telling : tokens).map(analyseToken);
  const terms = analyses.flatMap(({ words, extras, whole }) => [
    ...(whole ? [whole] : []),
    ...words,
    ...extras,
  ]);

  const lone = analyses.length === 1 ? analyses[0] : undefined;
  const isCompound = lone && terms.length > 1;
  return {
    // A phrase is scored by its words, even if all of them are common.
    terms: [
      ...terms.slice(0, MAX_TERMS),
      ...phrases.flatMap((phrase) => wordsOf(phrase).slice(0, 1)).filter((word) => !terms.includes(word)),
    ],
    isCut: terms.length > MAX_TERMS,
    required: phrases.map(wordsOf),
    phrases,
    preferred: isCompound ? [...(lone.whole ? [[lone.whole]] : []), lone.words] : [],
  };
}

/** The index holds stems, so whether a phrase is there word for word is decided on the text. */
export function holdsPhrases(text: string, phrases: readonly string[]): boolean {
  if (phrases.length === 0) return true;
  const plain = plainWords(text);
  return phrases.every((phrase) => plain.includes(plainWords(phrase)));
}

function wordsOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).flatMap((token) => analyseToken(token).words);
}

/** Each word between spaces; in scripts written without them, each character. */
function plainWords(text: string): string {
  const words = (foldLoosely(text).match(TOKEN) ?? []).flatMap((token) =>
    STARTS_UNSPACED.test(token) ? Array.from(token) : token.split(/[_\-./:@]+/).filter(Boolean),
  );
  return ` ${words.join(' ')} `;
}
