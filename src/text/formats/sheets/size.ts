import { formatNumber } from '../../../support/format.js';
import { tooLarge } from '../format.js';

/** The limit on any converted text. */
const MAX_CHARACTERS = 16_000_000;
/** The library keeps an object for every cell, so this bounds its time and memory. */
const MAX_CELLS = 2_000_000;
/** The bar and spaces between two cells. */
export const CELL_BORDER = 3;

/** Counts what a workbook will cost, and refuses it as soon as that is too much. */
export class SizeBudget {
  #characters = 0;
  #cells = 0;

  addCharacters(count: number): void {
    this.#characters += count;
    if (this.#characters <= MAX_CHARACTERS) return;
    throw tooLarge(`its text is over the limit of ${formatNumber(MAX_CHARACTERS)} characters`);
  }

  addCells(count: number): void {
    this.#cells += count;
    if (this.#cells <= MAX_CELLS) return;
    throw tooLarge(`it has more than ${formatNumber(MAX_CELLS)} cells`);
  }
}
