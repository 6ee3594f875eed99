import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { write } from '../support/folders.js';
import { initialize, readRequest, toLines } from '../support/serve.js';
import { collect } from '../support/session.js';
import {
  INSTALLED,
  NODE,
  runOnWindows,
  serveOnWindows,
  startOnWindows,
  unixPath,
  windowsFolder,
} from './wine.js';

const OFFLINE = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };

async function printedEntry(args, options) {
  const { stdout } = await runOnWindows(['config', 'claude-desktop', ...args], options);
  const { command, args: entryArgs } = JSON.parse(stdout).mcpServers.docs;
  return [command, ...entryArgs];
}

/**
 * Wine's cmd can't run the batch files that npm writes. This one passes its arguments on in the same way.
 * Unlike Windows, Wine then looks for variables in them once more, so a % can't be tested through npx.
 */
function addCommand(project, name, script) {
  const directory = unixPath(`${project}\\node_modules\\.bin`);
  rmSync(`${directory}/${name}`, { force: true });
  write(directory, { [name]: '', [`${name}.cmd`]: `@node "${project}\\${script}" %*\r\n` });
}

/** The package as npx keeps it. Started in that directory, npx uses this copy and downloads nothing. */
function copyInNpxCache() {
  const cache = `${windowsFolder({}, 'C:\\npm-cache')}\\_npx\\1`;
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  write(unixPath(cache), { 'package.json': JSON.stringify({ dependencies: { 'docs-mcp': version } }) });
  execFileSync('cp', ['--archive', '--link', unixPath(`${INSTALLED}\\node_modules`), unixPath(cache)]);
  addCommand(cache, 'docs-mcp', 'node_modules\\docs-mcp\\bin\\docs-mcp.js');
  return cache;
}

test('the entry of an installed copy starts a server', async () => {
  const folder = windowsFolder({ 'a.md': '' }, 'C:\\R&D ^(é)! %OS% ');
  const session = await serveOnWindows([], { command: await printedEntry([folder]) });
  expect(await session.ids()).toEqual(['a.md']);
});

test("through npx, cmd's special characters stay text", async () => {
  const cwd = copyInNpxCache();
  // An argument with a space is quoted, and one without is not.
  const folders = ['C:\\R&D^(é)!x!', 'D:\\R & D ^(é) !x! '].map((start) =>
    windowsFolder({ 'a.md': '' }, start),
  );
  const command = await printedEntry([`a=${folders[0]}`, `b=${folders[1]}`, '--exclude', '<x>|y'], {
    command: [NODE, `${cwd}\\node_modules\\docs-mcp\\bin\\docs-mcp.js`],
  });
  expect(String(command)).not.toContain('_npx');

  // Not with the SDK's client, whose limit for the handshake npx can miss on a slow machine.
  const server = startOnWindows([], { command, cwd, env: OFFLINE });
  const output = collect(server.stdout);
  server.stdin.write(toLines(initialize(), readRequest('ids', 'docs://documents')));
  const [answer] = await output.match(/^.*"id":"ids".*\n/m);
  expect(JSON.parse(JSON.parse(answer).result.contents[0].text)).toEqual(['a/a.md', 'b/a.md']);
  server.stdin.end();
  await server.closed;
});

test('the bridge to a remote server gets the whole URL', async () => {
  const cwd = windowsFolder(
    { 'package.json': '{}', 'echo.js': 'console.log(process.argv[2])' },
    'C:\\bridge',
  );
  addCommand(cwd, 'mcp-remote', 'echo.js');
  const url = 'https://docs.example.com/mcp?team=R&x=(a|b)^!';
  const command = await printedEntry(['--url', url]);
  expect((await runOnWindows([], { command, cwd, env: OFFLINE })).stdout.trim()).toBe(url);
});
