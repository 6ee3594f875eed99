import type { Problem } from '../../support/errors.js';
import { count, formatNumber, printable, quote } from '../../support/format.js';
import { extensionOf, fileTypeOf } from '../../text/file-types.js';

export type Gap = Problem | 'not-converted' | 'scanned';

const NAMED = 5;
const ARCHIVE = /^(?:zip|t?gz|bz2|xz|7z|rar|tar)$/;

/** What is wrong with them, and how to get their text. */
const ADVICE: Partial<Record<Gap, string>> = {
  'not-converted': 'not converted to text yet; grep again, or narrow the path',
  scanned: 'with scanned pages that OCR has not read; read_document shows those as images',
  'too-large': 'too large; split each, or search it with another program',
  undecodable: 'not in the expected encoding; name it with --encoding',
  binary: 'compressed or holding NUL bytes; unpack or clean any that are text',
  encrypted: 'encrypted; save a copy without the password',
};
const OTHER_ADVICE = 'unreadable; read_document says why';

/** The documents that a grep could not cover, by cause. */
export class Gaps {
  readonly #byAdvice = new Map<string, { total: number; ids: string[] }>();

  add(id: string, gap: Gap): void {
    if (gap === 'no-text' || (gap === 'binary' && !mayHoldText(id))) return;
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

/** A picture holds none, so nothing was missed. An archive may, and so may a file of no known type, such as `app.log.1`. */
function mayHoldText(id: string): boolean {
  const { mimeType, isBinary } = fileTypeOf(id);
  return ARCHIVE.test(extensionOf(id)) || (mimeType === undefined && !isBinary);
}
