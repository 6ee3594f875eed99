// Each task throws only when a parser did not load or crashed, which leaves this worker unfit for another.
import { DocsError, errorMessage } from '../../support/errors.js';
import { formatNumber } from '../../support/format.js';
import type { DocumentText } from '../document-text.js';
import { tooLarge } from '../formats/format.js';
import { FORMATS, type Format } from '../formats/table.js';
import {
  type ConversionFailure,
  type ConversionJob,
  type ConversionResult,
  PARSER_CRASHED,
  type PageImage,
  type PageJob,
} from './job.js';

const MAX_CHARACTERS = 16_000_000;

export async function convert(job: ConversionJob): Promise<ConversionResult> {
  const format = FORMATS.find(({ name }) => name === job.format) as Format;
  const converter = await format.load();
  return explainFailure(async () => checkLength(await converter.convert(job)));
}

export async function render({ bytes, page }: PageJob): Promise<PageImage | ConversionFailure> {
  const { renderPage } = await import('../formats/pdf/image.js');
  return explainFailure(() => renderPage(bytes, page));
}

export async function recognise(
  job: PageJob & { dataPath: string },
): Promise<{ text: string } | ConversionFailure> {
  const { recognisePage } = await import('../formats/pdf/ocr.js');
  return explainFailure(async () => ({ text: await recognisePage(job.bytes, job.page, job.dataPath) }));
}

function checkLength(converted: DocumentText): DocumentText {
  if (converted.text.length > MAX_CHARACTERS) {
    throw tooLarge(`its text is over the limit of ${formatNumber(MAX_CHARACTERS)} characters`);
  }
  if (converted.text.trim() !== '') return converted;
  throw new DocsError(
    'no-text',
    'has no text: it is empty, or holds only pictures or scripts. Open it in its program to see it.',
  );
}

async function explainFailure<T>(work: () => Promise<T>): Promise<T | ConversionFailure> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof DocsError) return { problem: error.problem, reason: error.message };
    throw new Error(`${PARSER_CRASHED}: ${errorMessage(error)}`);
  }
}
