import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, numbered } from './folders.js';
import { serve } from './serve.js';

export const found = async (session, query) => (await session.search(query)).ids.sort();

export const many = (count) =>
  numbered(
    count,
    (n) => `${n % 10}/${n}.md`,
    (n) => `word${n} ${`filler${n % 97} `.repeat(200)}`,
  );

/** A folder, and servers on it that share one cache. */
export function cached(files) {
  const [folder, home] = [makeFolder(files), makeFolder()];
  const env = { XDG_CACHE_HOME: home };
  const caches = () => readdirSync(join(home, 'docs-mcp')).map((name) => join(home, 'docs-mcp', name));
  return {
    folder,
    home,
    env,
    caches,
    start: (args = [], options = {}) => serve([folder, ...args], { env, search: true, ...options }),
  };
}
