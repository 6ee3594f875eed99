import type { FolderOptions } from '../library/settings.js';
import { chooseId } from '../mcp/resources.js';
import { parseUri } from '../mcp/uris.js';
import { DocsError } from '../support/errors.js';
import { printable, quote } from '../support/format.js';
import { librarySettings } from './options.js';
import { withLibrary } from './with-library.js';

interface Options extends FolderOptions {
  readonly text?: boolean;
}

export async function read(given: string, folders: string[], options: Options): Promise<void> {
  const target = parseUri(given);
  const ids = target && 'ids' in target ? target.ids : ([given.replace(/^\.\//, '')] as const);
  const output = await withLibrary(
    await librarySettings(folders, options, 'The id comes first, and then the folder.'),
    async (library) => {
      const id = await chooseId(library, ids);
      if (options.text || target?.kind === 'text') return (await library.text(id)).text;
      const { text, bytes } = await library.read(id);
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
