import type { Problem } from '../../support/errors.js';
import { count, formatNumber, printable, quote } from '../../support/format.js';

export type Gap = Problem | 'not-converted' | 'scanned';

const NAMED = 5;

/** What is wrong with them, and how to get their text. */
const ADVICE: Partial<Record<Gap, string>> = {
  'not-converted': 'not converted to text yet; grep again, or narrow the path',
  scanned: 'with scanned pages that OCR has not read; read_document shows those as images',
  'too-large': 'too large; split each, or search it with another program',
  undecodable: 'not in the expected encoding; name it with --encoding',
  encrypted: 'encrypted; save a copy without the password',
};
const OTHER_ADVICE = 'unreadable; read_document says why';

/** The documents that a grep could not cover, by cause. */
export class Gaps {
  readonly #byAdvice = new Map<string, { total: number; ids: string[] }>();

  add(id: string, gap: Gap): void {
    // These have no text, so nothing was missed.
    if (gap === 'binary' || gap === 'no-text') return;
    const advice = ADVICE[gap] ?? OTHER_ADVICE;
    const group = this.#byAdvice.get(advice) ?? { total: 0, ids: [] };
    group.total++;
    if (group.ids.length < NAMED) group.ids.push(id);
    this.#byAdvice.set(advice, group);
  }

  /** One sentence for each cause. */
  describe(): string[] {
    return [...this.#byAdvice].map(([advice, { total, ids }]) => {
      const rest = total > ids.length ? ` and ${formatNumber(total - ids.length)} more` : '';
      return printable(
        `Not covered: ${count(total, 'document')} ${advice}: ${ids.map(quote).join(', ')}${rest}.`,
      );
    });
  }
}
