import { mkdtempSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeFolder, remove } from '../support/folders.js';
import { run, serve } from '../support/serve.js';
import { expectEveryWorkerToRun, folderForEveryParser } from './every-worker.js';
import { CHECKOUT, npm } from './npm.js';

const HOST = fileURLToPath(new URL('desktop-host.js', import.meta.url));
const [major, minor] = process.versions.node.split('.').map(Number);
const HAS_FTS5 = major >= 24 || (major === 22 && minor >= 16);

const scratch = mkdtempSync(join(tmpdir(), 'docs-mcp-test-'));
const bundle = join(scratch, 'docs-mcp.mcpb');
const unpacked = join(scratch, 'Claude Extensions', 'docs-mcp');

const mcpb = (...args) => npm(CHECKOUT, 'exec', '--no', '--', 'mcpb', ...args);
const read = (path) => readFileSync(join(unpacked, path), 'utf8');
const manifest = () => JSON.parse(read('manifest.json'));

beforeAll(() => {
  npm(CHECKOUT, 'run', 'bundle', '--', bundle);
  mcpb('unpack', bundle, unpacked);
});
afterAll(() => remove(scratch));

/** Fills in the manifest with the format's own library, as a host does. */
function configFor(folders) {
  return getMcpConfigForManifest({
    manifest: manifest(),
    extensionPath: unpacked,
    systemDirs: {},
    userConfig: { folders },
    pathSeparator: sep,
  });
}

async function startInHost(folders) {
  const { command, args } = await configFor(folders);
  expect(command).toBe('node');
  const launch = [process.execPath, '--no-addons', HOST];
  return serve(args, { launch, search: true, cwd: makeFolder() });
}

test('it validates, asks only for folders, and is under 25 MB', () => {
  expect(mcpb('validate', join(unpacked, 'manifest.json'))).toContain('passes');
  expect(Object.values(manifest().user_config)).toMatchObject([
    { type: 'directory', multiple: true, required: true },
  ]);
  expect(statSync(bundle).size).toBeLessThan(25e6);
});

test('it holds no native file', () => {
  // How programs and libraries begin on Linux, macOS and Windows.
  const NATIVE = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a)/;
  const native = readdirSync(unpacked, { recursive: true })
    .map((name) => join(unpacked, name))
    .filter((path) => statSync(path).isFile())
    .filter((path) => path.endsWith('.node') || NATIVE.test(readFileSync(path).toString('hex', 0, 4)));
  expect(native).toEqual([]);
});

test('it carries its licences', () => {
  expect(read('LICENSE')).toContain('MIT');
  expect(read('dist/THIRD-PARTY-NOTICES.txt')).toMatch(/^zod \d.*Apache License.*FreeType.*Leptonica/ms);
  expect(read('node_modules/@embedpdf/pdfium/LICENSE.pdfium')).toContain('PDFium Authors');
  const packages = readdirSync(unpacked, { recursive: true })
    .filter((path) => /node_modules\/(@[^/]+\/)?[^/@.][^/]*$/.test(path.replaceAll(sep, '/')))
    .map((path) => join(unpacked, path));
  const hasLicence = (path) => readdirSync(path).some((name) => /^licen[cs]e/i.test(name));
  expect(packages).toContain(join(unpacked, 'node_modules/@firecrawl/anydoc-wasm'));
  expect(packages.filter((path) => !hasLicence(path))).toEqual([]);
});

test.runIf(HAS_FTS5)('in a host like Claude Desktop, it searches PDFs (needs Node 22.16)', async () => {
  const session = await startInHost([folderForEveryParser()]);
  await expectEveryWorkerToRun(session);
  expect(session.stderr.text).toBe('');
});

test.skipIf(HAS_FTS5)('on a Node without FTS5, it still reads, and says that it can not search', async () => {
  const session = await startInHost([folderForEveryParser()]);
  expect(await session.text('typed.pdf', 'text')).toContain('opens at dawn');
  expect((await session.search('harbour')).text).toContain('Search is unavailable');
});

test('any folders can be picked together', async () => {
  const names = ['a=b', 'My notes', '--http', 'check', 'Docs', 'old/Docs', 'Docs-2', 'old/a=b'];
  const parent = makeFolder(Object.fromEntries(names.map((name) => [`${name}/x.md`, name])));
  const session = await startInHost(names.map((name) => join(parent, name)));
  const prefixes = ['a=b', 'My notes', '--http', 'check', 'Docs', 'Docs-3', 'Docs-2', 'a-b-2'];
  expect(await Promise.all(prefixes.map((prefix) => session.text(`${prefix}/x.md`)))).toEqual(names);
});

test('with no folder chosen, it serves nothing and says what to do', async () => {
  expect(await configFor([])).toBeUndefined();
  // Some hosts start it all the same.
  const { entry_point, mcp_config } = manifest().server;
  for (const args of [[], [''], mcp_config.args.slice(1)]) {
    const { code, stderr } = await run(args, { launch: [process.execPath, join(unpacked, entry_point)] });
    expect([code, stderr]).toEqual([2, expect.stringContaining('No folder is chosen')]);
  }
});
