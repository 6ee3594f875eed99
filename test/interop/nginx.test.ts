import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { makeFolder, numbered, write } from '../support/folders.js';
import { join, run, serveHttp } from '../support/serve.js';
import { collect } from '../support/session.js';

const token = 'swordfish';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The documented configuration, with only its ports changed. */
async function startNginx(replicas) {
  const ports = {
    3001: new URL(replicas[0].url).port,
    3002: new URL(replicas[1].url).port,
    8080: await freePort(),
  };
  const site = readFileSync(new URL('../../docs/nginx.conf', import.meta.url), 'utf8').replace(
    /\b(3001|3002|8080)\b/g,
    (port) => ports[port],
  );
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${kind};`)
    .join(' ');
  const prefix = makeFolder({
    'site.conf': site,
    'nginx.conf': `daemon off; pid nginx.pid; error_log stderr notice; events {} http { access_log off; ${temporaryPaths} include site.conf; }`,
  });
  // Debian keeps it in /usr/sbin, which is not on a user's PATH.
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-p', prefix, '-c', 'nginx.conf', '-e', 'stderr'], { env });
  const closed = once(nginx, 'close');
  onTestFinished(() => nginx.kill() && closed);
  const log = collect(nginx.stderr);
  await Promise.race([
    log.match(/start worker process/),
    closed.then(() => Promise.reject(new Error(log.text))),
  ]);
  return `http://127.0.0.1:${ports[8080]}/mcp`;
}

async function startCluster() {
  const folder = makeFolder(numbered(1100, (n) => `${1000 + n}.md`));
  const replicas = await Promise.all(
    [1, 2].map(() => serveHttp([folder, '--poll-interval', '100'], { env: { DOCS_MCP_TOKEN: token } })),
  );
  const direct = await Promise.all(replicas.map(async ({ url }) => (await join(url, { token })).settled()));
  return { folder, replicas, direct, url: await startNginx(replicas) };
}

test('a cursor from one replica works on the other, and check passes through the proxy', async () => {
  const { direct, url } = await startCluster();
  const { nextCursor } = await direct[0].page();
  expect((await direct[1].page(nextCursor)).resources[0].name).toBe('2000.md');
  for (const era of ['2025', '2026'])
    expect((await (await join(url, { era, token })).pages()).flat()).toHaveLength(1103);
  expect(await run(['check', '--url', url], { env: { DOCS_MCP_TOKEN: token } })).toMatchObject({ code: 0 });
});

test('an edit reaches listeners on both replicas, and a 2026-era client outlives one of them', async () => {
  const { folder, replicas, url } = await startCluster();
  const uri = 'docs://documents/1000.md';
  const [old, first, second] = await Promise.all(
    ['2025', '2026', '2026'].map((era) => join(url, { era, token })),
  );
  // nginx takes the replicas in turn, so these two streams land on different ones.
  const streams = [await first.listen(uri), await second.listen(uri)];
  await old.listen(uri);
  const hearing = Promise.all([old, first, second].map((session) => session.hearAfter(uri, () => {})));
  write(folder, { '1000.md': 'edited' });
  await hearing;

  await replicas[0].stop('SIGKILL');
  const lost = await Promise.race(streams.map((stream, index) => stream.closed.then(() => index)));
  for (let read = 0; read < 10; read++) expect(await first.text('1000.md')).toBe('edited');
  await [second, first][lost].hearAfter(uri, () => write(folder, { '1000.md': 'again' }));
});
