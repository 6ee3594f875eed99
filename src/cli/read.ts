import type { Library } from '../library/library.js';
import { parseUri } from '../library/uris.js';
import { DocsError } from '../support/errors.js';
import { printable, quote } from '../support/format.js';
import { type ServeOptions, settingsFrom } from './options.js';
import { ocrWithProgress } from './terminal.js';
import { withParts } from './with-parts.js';

interface Options extends ServeOptions {
  readonly text?: boolean;
}

export async function read(given: string, folders: string[], options: Options): Promise<void> {
  const target = parseUri(given);
  const ids = target && 'ids' in target ? target.ids : ([given.replace(/^\.\//, '')] as const);
  const output = await withParts(
    await settingsFrom(folders, options, 'The id comes first, and then the folder.'),
    async ({ library }) => {
      const id = await library.choose(ids);
      if (options.text || target?.kind === 'text') return wholeText(library, id);
      const { text, bytes } = await library.reader.content(id);
      return text ?? bytes;
    },
  );

  if (!process.stdout.isTTY) return void process.stdout.write(output);
  if (typeof output !== 'string') {
    throw new DocsError(
      'usage',
      `${quote(given)} is not text. Redirect it to a file, or add --text for its readable text.`,
    );
  }
  const shown = output.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printable);
  process.stdout.write(shown.endsWith('\n') ? shown : `${shown}\n`);
}

/** A terminal can't be handed a scan's image, so this waits for OCR. */
async function wholeText(library: Library, id: string): Promise<string> {
  const { text, scannedPages } = await library.reader.text(id);
  if (!scannedPages?.length) return text;
  await ocrWithProgress(library);
  return (await library.reader.text(id)).text;
}
