import { expect, test } from 'vitest';
import { pdf } from '../support/documents.js';
import { makeFolder } from '../support/folders.js';
import { run, serveFiles, withPreload } from '../support/serve.js';

test('under Electron, the script is not taken for a folder, nor an .asar file for an archive', async () => {
  const launch = withPreload(`process.versions.electron = '40.0.0';
    process.on('exit', () => console.error('noAsar', process.noAsar));`);
  const session = await serveFiles({ 'a.md': 'a' }, { launch });
  expect(await session.ids()).toEqual(['a.md']);
  await session.close();
  await session.stderr.match(/noAsar true/);
});

test('under Electron, config prints an entry that starts it as Node', async () => {
  const launch = withPreload("process.versions.electron = '40.0.0';");
  const { stdout } = await run(['config', 'cursor', makeFolder()], { launch });
  expect(JSON.parse(stdout).mcpServers.docs.env).toEqual({ ELECTRON_RUN_AS_NODE: '1' });
});

test("where V8's flags can't be set, as on Bun, a PDF is searched", async () => {
  const launch = withPreload(`import { syncBuiltinESMExports } from 'node:module'; import v8 from 'node:v8';
    v8.setFlagsFromString = () => { throw new Error('not yet implemented'); };
    syncBuiltinESMExports();`);
  const folder = makeFolder({ 'a.pdf': pdf(['The harbour opens at dawn']) });
  const { code, stdout } = await run(['search', 'harbour', folder], { launch });
  expect([code, stdout]).toEqual([0, expect.stringContaining('opens at dawn')]);
});
