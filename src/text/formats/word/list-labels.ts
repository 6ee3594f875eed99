// Marks for the labels of list items. They are reserved for private use, like those in marks.ts.

/** The text of an item that has only its label. anydoc would drop an empty item. */
export const NO_WORDS = '\ufdd7';
/** Stands on both sides of a number that is shown with at least two digits. */
export const TWO_DIGITS = '\ufdd8';

/** What anydoc writes for an empty heading or a plain bullet, neither of which says anything, or the gap after a label. */
const AROUND_NO_WORDS = /\*\*\ufdd7\*\*|•? \ufdd7(?=[ <*])/g;

export function finishLabels(markdown: string): string {
  return markdown
    .replace(/\ufdd8(\d+)\ufdd8/g, (_, number: string) => number.padStart(2, '0'))
    .replace(AROUND_NO_WORDS, '')
    .replace(/[\ufdd7\ufdd8]/g, '');
}
