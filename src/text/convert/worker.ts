import { DocsError } from '../../support/errors.js';
import { formatNumber, quote } from '../../support/format.js';
import type { DocumentText } from '../decode.js';
import { type Conversion, fileTypeOf } from '../file-types.js';
import { type ConversionJob, type ConversionResult, tooLargeToConvert } from './job.js';

const MAX_CHARACTERS = 16_000_000;

const CONVERTERS: Record<Conversion, (job: ConversionJob) => Promise<DocumentText>> = {
  pdf: async (job) => (await import('./pdf.js')).convertPdf(job),
  office: async (job) => (await import('./office.js')).convertOffice(job),
  html: async (job) => (await import('./html.js')).convertHtml(job),
  notebook: async (job) => (await import('./notebook.js')).convertNotebook(job),
};

/** Throws only when a parser crashed, which leaves this worker unfit for another job. */
export default async function convert(job: ConversionJob): Promise<ConversionResult> {
  try {
    const converted = await CONVERTERS[fileTypeOf(job.id).conversion as Conversion](job);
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
    throw error;
  }
}
