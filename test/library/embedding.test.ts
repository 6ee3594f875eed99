import { InMemoryTransport as ModernTransport } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, onTestFinished, test } from 'vitest';
import { createDocsServer } from '../../src/index.js';
import { makeFolder, NOTES, write } from '../support/folders.js';
import { run } from '../support/serve.js';
import { Session } from '../support/session.js';

async function connect(server, era) {
  const [ours, theirs] = (era === '2025' ? InMemoryTransport : ModernTransport).createLinkedPair();
  await server.connect(theirs);
  return (await Session.open(ours, era)).settled();
}

test('two servers share a process, each with clients of both eras, and one outlives the other', async () => {
  const folders = [makeFolder({ 'a.md': 'marigold' }), makeFolder({ 'b.md': 'marigold', 'c.txt': '' })];
  const first = await createDocsServer({ folders: [folders[0]], cache: false });
  const second = await createDocsServer({ folders: [folders[1]], cache: false, exclude: ['*.txt'] });
  onTestFinished(() => second.close());
  expect((await (await connect(first, '2025')).search('marigold')).ids).toEqual(['a.md']);
  await first.close();
  await expect(connect(first, '2025')).rejects.toThrow('closed');

  for (const era of ['2025', '2026']) {
    const session = await connect(second, era);
    await session.listen('docs://documents/b.md');
    await session.hearAfter('docs://documents/b.md', () => write(folders[1], { 'b.md': `zinnia ${era}` }));
    expect([await session.ids(), (await session.search(era)).ids]).toEqual([['b.md'], ['b.md']]);
  }
});

test.each([
  [{ folders: [] }, /folders is empty/],
  [{ folders: NOTES }, /must be an array/],
  [{ folders: ['nowhere'] }, /does not exist/],
  [{ folders: [NOTES], maxChars: 5 }, /maxChars.*from 300/],
  [{ folders: [NOTES], maxChars: null }, /maxChars must be a number/],
  [{ folders: [NOTES], exclude: [''] }, /exclude must be an array of strings, none of them empty/],
  [{ folders: [NOTES], hidden: 'false' }, /hidden must be true or false/],
  [{ folders: [NOTES], encoding: ['klingon'] }, /klingon/],
])('%j is refused', async (options, message) => {
  await expect(createDocsServer(options)).rejects.toThrow(message);
});

test('it leaves the process as it was, and lets it end after close()', async () => {
  const script = `
    import { cachedDataVersionTag } from 'node:v8';
    import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
    import * as library from 'docs-mcp';
    const state = () => [cachedDataVersionTag(), process.stdout.write, console.log, process.listenerCount('SIGTERM'), process.listenerCount('SIGINT')];
    const before = state();
    const server = await library.createDocsServer({ folders: [${JSON.stringify(NOTES)}] });
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    const client = new Client({ name: 'test', version: '0' });
    await server.connect(theirs);
    await client.connect(ours);
    const { content } = await client.callTool({ name: 'search_documents', arguments: { query: 'ledger', path: '*.pdf' } });
    await server.close();
    console.log(Object.keys(library).join(), state().every((item, n) => item === before[n]), content[0].text);`;
  const launch = [process.execPath, '--input-type=module', '--eval', script];
  expect(await run([], { launch })).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/^createDocsServer true borrowing-rules.pdf:/),
  });
});
