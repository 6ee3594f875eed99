import { cacheDirectoryFor } from '../search/cache-directory.js';
import { INDEX_FORMAT } from '../search/protocol.js';
import { errorMessage } from '../support/errors.js';
import { log } from '../support/log.js';
import { liesInAny } from '../support/paths.js';
import type { LibrarySettings } from './settings.js';

export { IndexSources } from './index-sources.js';
export { Indexer } from './indexer.js';
export { Search } from './search.js';

/** Where the index is kept, or nothing for memory. */
export function chooseCache({ cache, roots, folderOptions }: LibrarySettings): string | undefined {
  if (!cache) return undefined;
  let obstacle = 'it would lie inside a served folder';
  try {
    const directory = cacheDirectoryFor([INDEX_FORMAT, roots, folderOptions]);
    if (!liesInAny(roots, directory)) return directory;
  } catch (error) {
    obstacle = errorMessage(error);
  }
  log(
    `The search index is kept in memory, not in the cache: ${obstacle}. Set XDG_CACHE_HOME to keep it elsewhere.`,
  );
  return undefined;
}
