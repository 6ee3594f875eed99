// Records what programs can rely on. For a new release:
// npx tsx test/contract/record.ts path/to/bin/docs-mcp.js > test/contract/releases/<commit>.json
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { connectStdio, startHttp } from '../support/session.js';

const NOTES = fileURLToPath(new URL('../../fixtures/notes', import.meta.url));

/** Each value's type in its place. An array stands as one item that has the fields of all. */
function shapeOf(value) {
  if (Array.isArray(value)) {
    const shapes = value.map(shapeOf);
    return typeof shapes[0] === 'object' ? [Object.assign({}, ...shapes)] : shapes.slice(0, 1);
  }
  if (value === null || typeof value !== 'object') return value === null ? 'null' : typeof value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shapeOf(inner)]));
}

const byKey = (items, key, describe) => Object.fromEntries(items.map((item) => [item[key], describe(item)]));

async function recordCommands(bin) {
  const run = async (...args) => (await promisify(execFile)(process.execPath, [bin, ...args])).stdout;
  const flags = {};
  for (const [, command] of (await run('--help')).matchAll(/^ {2}(\w+) \[options\]/gm)) {
    const found = (await run(command, '--help')).matchAll(/^ {2}(?:-\w, )?(--[\w-]+)( <)?/gm);
    flags[command] = Object.fromEntries(
      [...found].map(([, flag, value]) => [flag, value ? 'value' : 'switch']),
    );
  }
  const clients = (await run('config', '--help')).match(/(?<=")[a-z-]+(?=")/g);
  const json = async (...args) => shapeOf(JSON.parse(await run(...args, NOTES, '--json')));
  return {
    flags,
    clients: Object.fromEntries(clients.map((client) => [client, true])),
    json: {
      list: await json('list'),
      skipped: await json('list', '--exclude', '*.md', '--skipped'),
      search: await json('search', 'ledger', '--no-cache'),
      check: await json('check'),
    },
  };
}

async function recordProtocol(bin) {
  const session = await connectStdio([NOTES, '--no-cache', '--max-listed', '99'], {
    launch: [process.execPath, bin],
  });
  const { client } = await session.settled();
  const { resources } = await client.listResources();
  const reads = {};
  for (const { uri, mimeType } of resources) {
    const contents = await session.read(uri);
    reads[uri] = { mimeType, ...shapeOf({ text: contents.text, blob: contents.blob }) };
  }
  const recorded = {
    capabilities: client.getServerCapabilities(),
    tools: byKey((await client.listTools()).tools, 'name', ({ inputSchema }) => inputSchema),
    prompts: byKey((await client.listPrompts()).prompts, 'name', (prompt) => ({
      properties: byKey(prompt.arguments, 'name', () => ({})),
      required: prompt.arguments.filter(({ required }) => required).map(({ name }) => name),
    })),
    templates: byKey((await client.listResourceTemplates()).resourceTemplates, 'uriTemplate', () => true),
    resources: shapeOf(resources),
    reads,
    ids: shapeOf(await session.ids()),
    stats: shapeOf(await session.json('docs://stats')),
    status: shapeOf(await session.status()),
  };
  await session.close();
  return recorded;
}

async function recordRoutes(bin) {
  const server = await startHttp([NOTES, '--no-search'], {
    launch: [process.execPath, bin],
    env: { DOCS_MCP_TOKEN: '' },
  });
  const health = await (await fetch(new URL('/healthz', server.url))).json();
  await server.stop();
  return { [new URL(server.url).pathname]: true, '/healthz': shapeOf(health) };
}

export async function record(bin) {
  const recorded = {
    ...(await recordCommands(bin)),
    ...(await recordProtocol(bin)),
    routes: await recordRoutes(bin),
  };
  return JSON.parse(JSON.stringify(recorded, (key, value) => (key === 'description' ? undefined : value)));
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.log(JSON.stringify(await record(process.argv[2]), null, 2));
