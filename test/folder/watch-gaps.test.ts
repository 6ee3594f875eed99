import { expect, test } from 'vitest';
import { IS_LINUX, move, remove, write } from '../support/folders.js';
import { serveFiles, withoutRoutineRescan } from '../support/serve.js';

// Only Linux has a watch for each directory. The races are rare there, so each test forces its own.

async function expectListAfter(session, ids, change) {
  change();
  await session.until(async () => String(await session.ids()) === String(ids));
  expect(await session.ids()).toEqual(ids);
}

test.runIf(IS_LINUX)('a file saved while chokidar renews a watch is listed', async () => {
  const launch = withoutRoutineRescan(`import fs from 'node:fs'; import promises from 'node:fs/promises';
    const { watch } = fs;
    const { stat } = promises;
    let opened = 0;
    // The renewal comes after the server's own look at the removal, and the file comes just before it.
    promises.stat = (path) => setTimeout(200).then(() => stat(path));
    fs.watch = (path, ...rest) => {
      if (path.endsWith('/app') && ++opened === 2) fs.writeFileSync(path + '/unseen.md', '');
      return watch(path, ...rest);
    };`);
  const session = await (await serveFiles({ 'app/app': '', 'app/a.md': '' }, { launch })).settled();
  // To chokidar, this looks like the removal of the directory itself.
  await expectListAfter(session, ['app/a.md', 'app/unseen.md'], () => remove(session.folder, 'app/app'));
});

test.runIf(IS_LINUX)('a replaced directory does not inherit the watch of the old one', async () => {
  const launch = withoutRoutineRescan(`import promises from 'node:fs/promises';
    const { lstat } = promises;
    // chokidar finds one directory missing, and waits for it on the watch of its parent.
    promises.lstat = (path) => lstat(path.endsWith('/fleeting') ? path + '/missing' : path);
    // Each directory takes a while, as in a large folder.
    let now = 0;
    performance.now = () => (now += 100);
    timers.setImmediate = () => setTimeout(50);`);
  const session = await (await serveFiles({ 'top/sub/fleeting/a.md': '' }, { launch })).settled();
  const { folder } = session;
  await expectListAfter(session, ['top/sub/b.md'], () => {
    move(folder, 'top', '.old');
    write(folder, { 'top/sub/b.md': '' });
  });
  // The look that follows a new watch could find one file by chance, but not several in a row.
  const ids = ['top/sub/b.md'];
  for (const name of 'cdefg') {
    ids.push(`top/sub/${name}.md`);
    await expectListAfter(session, ids, () => write(folder, { [ids.at(-1)]: '' }));
  }
});
