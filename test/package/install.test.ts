import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeFolder, NOTES, write } from '../support/folders.js';
import { serve } from '../support/serve.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

// Settings that `npm run` passes down would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix$/.test(name)),
);
const npm = (cwd, ...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });

function pack() {
  const destination = makeFolder();
  return join(
    destination,
    npm(CHECKOUT, 'pack', '--pack-destination', destination).trim().split('\n').at(-1),
  );
}

async function expectEntryToWork(printed) {
  const { command, args, env: extra } = JSON.parse(printed).mcpServers.docs;
  const session = await serve(args, { launch: [command], cwd: makeFolder(), env: extra });
  expect(await session.ids()).toContain('plan.md');
  return args;
}

/** Compiles a program against the shipped types, and runs it. It must end by itself. */
function expectLibraryToWork(project) {
  write(project, {
    'embed.mts': `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
      import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
      import { createDocsServer } from 'docs-mcp';
      // @ts-expect-error
      const misuse = () => createDocsServer({ folders: [], maxChars: 'many' });
      const server = await createDocsServer({ folders: [${JSON.stringify(NOTES)}], cache: false });
      const [ours, theirs] = InMemoryTransport.createLinkedPair();
      const client = new Client({ name: 'test', version: '0' });
      await server.connect(theirs);
      await client.connect(ours);
      console.log(JSON.stringify(await client.callTool({ name: 'search_documents', arguments: { query: 'ledger' } })));
      await server.close();`,
  });
  const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: 'utf8' });
  node(
    join(CHECKOUT, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    'embed.mts',
  );
  expect(node('embed.mjs')).toContain('borrowing-rules.pdf');
}

test('the tarball passes publint', () => {
  expect(npm(CHECKOUT, 'exec', '--', 'publint', '--strict', pack())).toContain('All good');
});

test.each([
  ['the tarball', pack],
  ['a git URL', () => `git+${pathToFileURL(CHECKOUT).href}`],
])('installed from %s, check passes and config works', async (_, source) => {
  const project = makeFolder({ 'package.json': '{}' });
  npm(project, 'install', '--engine-strict', source());
  const docsMcp = (...args) => npm(project, 'exec', '--no', '--', 'docs-mcp', ...args);
  const { checks } = JSON.parse(docsMcp('check', NOTES, '--strict', '--json'));
  expect(checks.map(({ status }) => status)).toEqual(Array(10).fill('passed'));
  expect((await expectEntryToWork(docsMcp('config', 'cursor', NOTES)))[0]).toContain(project);

  expect(readFileSync(join(project, 'node_modules/docs-mcp/dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
    /^commander \d.*^zod \d/ms,
  );
  expectLibraryToWork(project);
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
});

test("run through npx, config prints an entry that does not depend on npx's cache", async () => {
  const printed = npm(
    makeFolder(),
    'exec',
    '--yes',
    '--package',
    pack(),
    '--',
    'docs-mcp',
    'config',
    'cursor',
    NOTES,
  );
  expect(String(await expectEntryToWork(printed))).not.toContain('_npx');
});
