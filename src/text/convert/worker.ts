import { DocsError, errorMessage } from '../../support/errors.js';
import { formatNumber } from '../../support/format.js';
import { tooLarge } from '../formats/format.js';
import { FORMATS, type Format } from '../formats/table.js';
import { type ConversionJob, type ConversionResult, PARSER_CRASHED } from './job.js';

const MAX_CHARACTERS = 16_000_000;

/** Throws only when a parser did not load or crashed, which leaves this worker unfit for another job. */
export default async function run(job: ConversionJob): Promise<ConversionResult> {
  const format = FORMATS.find(({ name }) => name === job.format) as Format;
  const { convert } = await format.load();
  try {
    const converted = await convert(job);
    if (converted.text.length > MAX_CHARACTERS) {
      throw tooLarge(`its text is over the limit of ${formatNumber(MAX_CHARACTERS)} characters`);
    }
    if (converted.text.trim() !== '') return converted;
    const reason =
      'has no text: it is empty, or holds only pictures or scripts. Open it in its program to see it.';
    return { problem: 'no-text', reason };
  } catch (error) {
    if (error instanceof DocsError) return { problem: error.problem, reason: error.message };
    throw new Error(`${PARSER_CRASHED}: ${errorMessage(error)}`);
  }
}
