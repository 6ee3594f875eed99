import { foldLoosely } from '../support/unicode.js';

export type SlugStyle = (text: string) => string;

/** The ways in which site generators make an anchor of a heading: they drop punctuation, or put a hyphen for it. */
export const SLUG_STYLES: readonly SlugStyle[] = [githubSlug, hyphenatedSlug];

export function githubSlug(text: string): string {
  return hyphenatedSlug(text.replace(/[^\p{L}\p{N}\p{M}\s_-]/gu, ''));
}

/** Whether a link's fragment is an anchor of a heading with this text, in any style. */
export function isSlugOf(fragment: string, text: string): boolean {
  return SLUG_STYLES.some((slugOf) => slugOf(text) !== '' && slugOf(text) === slugOf(fragment));
}

/** Generators differ in how many hyphens they leave in a row, so each run counts as one. */
function hyphenatedSlug(text: string): string {
  const words = foldLoosely(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.join('-');
}
