import { DocsError, errorMessage } from '../../support/errors.js';
import { formatNumber, quote } from '../../support/format.js';
import type { DocumentText } from '../decode.js';
import { type Conversion, fileTypeOf } from '../file-types.js';
import { type ConversionJob, type ConversionResult, PARSER_CRASHED, tooLargeToConvert } from './job.js';

const MAX_CHARACTERS = 16_000_000;

type Convert = (job: ConversionJob) => DocumentText | Promise<DocumentText>;

const LOADERS: Record<Conversion, () => Promise<Convert>> = {
  pdf: async () => (await import('./pdf.js')).convertPdf,
  office: async () => (await import('./office.js')).convertOffice,
  html: async () => (await import('./html.js')).convertHtml,
  notebook: async () => (await import('./notebook.js')).convertNotebook,
};

/** Throws only when a parser did not load or crashed, which leaves this worker unfit for another job. */
export default async function convert(job: ConversionJob): Promise<ConversionResult> {
  const parse = await LOADERS[fileTypeOf(job.id).conversion as Conversion]();
  try {
    const converted = await parse(job);
    if (converted.text.length > MAX_CHARACTERS) {
      throw tooLargeToConvert(
        job.id,
        `its text is over the limit of ${formatNumber(MAX_CHARACTERS)} characters`,
      );
    }
    if (converted.text.trim() !== '') return converted;
    const message = `${quote(job.id)} has no text: it is empty, or holds only pictures or scripts. Open it in its program to see it.`;
    return { problem: 'no-text', message };
  } catch (error) {
    if (error instanceof DocsError) return { problem: error.problem, message: error.message };
    throw new Error(`${PARSER_CRASHED}: ${errorMessage(error)}`);
  }
}
