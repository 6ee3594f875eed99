import { expect, test } from 'vitest';
import { move, remove, write } from '../support/folders.js';
import { uriOf } from '../support/session.js';
import { runScript, serveOnWindows, unixPath, windowsFolder } from './wine.js';

test('edits, new files, renames and deletions are announced, in folders below too', async () => {
  const folder = windowsFolder({ 'é 1/a.md': 'old' });
  const session = await (await serveOnWindows([folder])).settled();
  const path = unixPath(folder);
  const expectListAfter = async (ids, change) => {
    await session.hearAfter('list', change);
    await session.until(async () => String(await session.ids()) === String(ids));
  };
  expect((await session.status()).watch).toBe('native');

  await session.listen(uriOf('é 1/a.md'));
  await session.hearAfter(uriOf('é 1/a.md'), () => write(path, { 'é 1/a.md': 'newer' }));
  expect(await session.text('é 1/a.md')).toBe('newer');
  await expectListAfter(['é 1/a.md', 'é 1/b.md'], () => write(path, { 'é 1/b.md': '' }));
  await expectListAfter(['é 2/a.md', 'é 2/b.md'], () => move(path, 'é 1', 'é 2'));
  await expectListAfter([], () => remove(path, 'é 2'));
});

// How many saves meet an open file depends on the machine's load, so folder/hints.test.ts uses a fake clock for that.
// Here a refused rename is followed by a write in place, as in some editors.
const SAVE_QUICKLY = `const fs = require('node:fs');
  const file = process.argv[1];
  for (let save = 1; save <= 120; save++) {
    fs.writeFileSync(file + '.tmp', 'version' + save);
    try {
      fs.renameSync(file + '.tmp', file);
    } catch {
      fs.writeFileSync(file, 'version' + save);
    }
  }`;

test('after 120 quick saves the last is served and found, and the file is not held open', async () => {
  const folder = windowsFolder({ 'a.md': 'version0' });
  const session = await (await serveOnWindows([folder], { search: true })).settled();
  await session.hearAfter('list', () => runScript(SAVE_QUICKLY, `${folder}\\a.md`));
  expect(await session.text('a.md')).toBe('version120');
  await session.until(async () => (await session.search('version120')).ids.includes('a.md'));
  expect((await session.tool('grep_documents', { pattern: 'version' })).text).toContain('version120');

  await session.settled();
  const save = `fs.writeFileSync(process.argv[1], 'last'); fs.renameSync(process.argv[1], process.argv[2])`;
  await runScript(save, `${windowsFolder()}\\next`, `${folder}\\a.md`);
  expect(await session.text('a.md')).toBe('last');
});
