import type { Hit } from '../library/search.js';
import { adviceForNoHits, caveatOf, DEFAULT_LIMIT, headlineOf } from '../library/search-wording.js';
import type { FolderOptions } from '../library/settings.js';
import { DocsError } from '../support/errors.js';
import { printable } from '../support/format.js';
import { log } from '../support/log.js';
import { librarySettings } from './options.js';
import { indexWithProgress, paint, printJson, printLines } from './terminal.js';
import { withLibrary } from './with-library.js';

interface Options extends FolderOptions {
  readonly path?: string;
  readonly tag?: string;
  readonly limit?: number;
  readonly cache: boolean;
  readonly json?: boolean;
}

export async function search(query: string, folders: string[], options: Options): Promise<void> {
  const request = { query, path: options.path, tag: options.tag, limit: options.limit ?? DEFAULT_LIMIT };
  const result = await withLibrary(
    await librarySettings(
      folders,
      { ...options, search: true },
      'The query comes first, in quotes, and then the folder.',
    ),
    async (library) => {
      // Unlike a client, a person at a terminal would rather wait than get part of the answer.
      for (let found = await library.search(request); ; found = await library.search(request)) {
        if (found.pending === 0) return found;
        await indexWithProgress(library);
      }
    },
  );

  if (result.postponed > 0) log(caveatOf(result));
  if (options.json) printJson(result.hits.map(toJson));
  else printLines(result.hits.map((hit, index) => `${index > 0 ? '\n' : ''}${describe(hit)}`));
  if (result.hits.length === 0) throw new DocsError('not-found', adviceForNoHits(request, result));
}

function toJson({ id, lines: [startLine, endLine], page, trail, snippet, copies }: Hit): object {
  return { id, startLine, endLine, page, headings: trail, snippet: snippet.text, copies };
}

function describe(hit: Hit): string {
  const { text, matches } = hit.snippet;
  let excerpt = '';
  let done = 0;
  for (const [start, end] of matches) {
    excerpt += printable(text.slice(done, start)) + paint('yellow', printable(text.slice(start, end)));
    done = end;
  }
  return paint('bold', headlineOf(hit)) + (text && `\n  ${excerpt}${printable(text.slice(done))}`);
}
