import { foldLoosely } from '../support/unicode.js';
import type { Query } from './query.js';
import type { Snippet } from './snippet.js';

const INFLECTION = /(?:'s|ings?|ie[sd]|e[sd]|s|e|y)$/;

/**
 * The stemmer makes one of `permissive` and `permission`. For a query of one English word, this says
 * whether a snippet holds that very word, in any inflection. Of other queries and snippets it says true.
 */
export function hasSameWord({ words }: Query, { text, matches }: Snippet): boolean {
  const [only] = words;
  if (words.length > 1 || !only || !/^[A-Za-z]+$/.test(only.typed) || matches.length === 0) return true;
  const wanted = uninflected(only.typed);
  return matches.some(([start, end]) =>
    (foldLoosely(text.slice(start, end)).match(/[a-z]+/g) ?? []).some((word) => uninflected(word) === wanted),
  );
}

function uninflected(word: string): string {
  return word
    .toLowerCase()
    .replace(INFLECTION, '')
    .replace(/(.)\1$/, '$1');
}
