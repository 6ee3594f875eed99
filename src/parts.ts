// All that the handshake does not need is behind this file, which is loaded after it.
import { Library } from './library/library.js';
import type { Settings } from './library/settings.js';
import type { Links } from './links/links.js';
import type { Parts } from './mcp/context.js';
import { Grep } from './search/grep/grep.js';
import { Search } from './search/search.js';

export { hasStuckReads } from './library/library.js';
export * as handlers from './mcp/handlers.js';

/** Makes the library and whatever is built on it, for a server or for one command. */
export function assemble(settings: Settings): Parts {
  const library = new Library(settings);
  const search = settings.search ? new Search(library, settings) : undefined;
  if (search) library.ocr.mustWait = () => search.feed.pending() > 0;
  const grep = new Grep(library, settings.folderOptions.encoding);
  let links: Promise<Links> | undefined;
  return {
    library,
    search,
    grep,
    // Loaded when first needed, since it brings the Markdown and YAML parsers.
    links: () => (links ??= import('./links/links.js').then(({ Links }) => new Links(library))),
    close: async () => {
      (await links)?.graph.close();
      await Promise.all([search?.close(), grep.close(), library.close()]);
    },
  };
}
