import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { found, many } from '../support/cache.js';
import { write } from '../support/folders.js';
import { initialize, toLines } from '../support/serve.js';
import { runOnWindows, serveOnWindows, startOnWindows, unixPath, windowsFolder } from './wine.js';

/** A folder, and servers on it that share one cache. */
function cached(files) {
  const folder = windowsFolder(files);
  const env = { LOCALAPPDATA: windowsFolder({}, "C:\\Zoë O'Neil ") };
  const caches = join(unixPath(env.LOCALAPPDATA), 'docs-mcp');
  return {
    folder,
    env,
    indexFile: () => join(caches, readdirSync(caches)[0], 'index.db'),
    search: (query) => runOnWindows(['search', query, folder], { env }),
    start: async () => (await serveOnWindows([folder, '--verbose'], { env, search: true })).settled(),
  };
}

test('two servers share a cache under LOCALAPPDATA', async () => {
  const { folder, indexFile, start } = cached(many(10));
  const sessions = await Promise.all([start(), start()]);
  write(unixPath(folder), { 'new.md': 'marigold' });
  for (const session of sessions) {
    await session.until(async () => (await session.ids()).includes('new.md'));
    await session.untilStatus(({ pending, cacheFailure }) => pending === 0 && !cacheFailure);
    expect(await found(session, 'marigold word7')).toEqual(['7/7.md', 'new.md']);
  }
  expect(readFileSync(indexFile(), 'latin1')).toMatch(/^SQLite/);
});

test.each([
  ['is no database', () => 'not a database'.repeat(500)],
  ['is corrupt past its first page', (bytes) => bytes.fill(7, 8192)],
])('a cache that %s is rebuilt', async (_, damage) => {
  const { indexFile, search, start } = cached(many(10));
  await search('word1');
  writeFileSync(indexFile(), damage(readFileSync(indexFile())));

  const session = await start();
  // Some damage shows only when a search reads that page. Its answer says that the index is not complete.
  await session.search('word7');
  await session.settled();
  expect(await found(session, 'word7')).toEqual(['7/7.md']);
  expect(session.stderr.text).toContain('rebuilding the search cache');
  expect((await session.status()).cacheFailure).toBeUndefined();
});

test('a corrupt cache that another server holds open is done without, and rebuilt once it is free', async () => {
  const { folder, env, indexFile, search, start } = cached(many(10));
  await search('word1');
  const holder = startOnWindows([folder, '--verbose'], { env });
  holder.stdin.write(toLines(initialize(), { jsonrpc: '2.0', method: 'notifications/initialized' }));
  await holder.log.match(/Search is ready/);
  writeFileSync(indexFile(), 'not a database'.repeat(500));
  expect(await search('word7')).toMatchObject({ code: 0, stdout: expect.stringContaining('7/7.md') });

  holder.stdin.end();
  await holder.closed;
  const session = await start();
  expect(await found(session, 'word7')).toEqual(['7/7.md']);
  expect((await session.status()).cacheFailure).toBeUndefined();
});
