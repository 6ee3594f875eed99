// A server that sits beside an editor all day: a growing log, several windows, a renamed folder, a small vault.
import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pdf } from '../test/support/documents.ts';
import { connectStdio } from '../test/support/session.ts';
import { filesIn } from './corpus.js';
import { median, probe, probed, range, row, spread, time } from './measure.js';
import { indexed } from './search.js';

const LOG_BYTES = 15_000_000;
const LOG_WATCH_MS = 30_000;
const PDFS = 500;
const REST_MS = 60_000;

const emptyCache = () => rmSync(process.env.XDG_CACHE_HOME, { recursive: true, force: true });
const cpuMsOf = async (session) => (await probe(session)).cpuMs;
const logLine = (number) =>
  `2026-01-05T10:${number % 60}:${number % 59} INFO worker${number % 16} handled request req${number} for /api/items/${number % 977} in ${number % 311} ms\n`;

/** Pages of 40 lines, whose words come from the corpus. */
function pdfOf(corpus, id, pages) {
  const words = readFileSync(join(corpus, id), 'utf8').match(/[a-z]+/gi) ?? ['empty'];
  const line = (number) => range(10).map((place) => words[(10 * number + place) % words.length]);
  const page = (number) => range(40).map((place) => line(40 * number + place).join(' '));
  return pdf(range(pages).map((number) => [id.replace(/\W/g, ' '), ...page(number)].join('\n')));
}

function makeVault(corpus, folder) {
  const ids = spread(filesIn(corpus), 170);
  for (const id of ids) cpSync(join(corpus, id), join(folder, id));
  writeFileSync(join(folder, 'plan.md'), '# Plan\n\nSow the marigolds.\n');
  writeFileSync(join(folder, 'manual.pdf'), pdfOf(corpus, ids[0], 10));
  return folder;
}

async function growingLog(vault) {
  const path = join(vault, 'server.log');
  let text = '';
  let lines = 0;
  while (text.length < LOG_BYTES) text += logLine(lines++);
  writeFileSync(path, text);
  const { session } = await indexed(vault);

  const writer = setInterval(() => appendFileSync(path, logLine(lines++)), 500);
  const before = await cpuMsOf(session);
  await delay(LOG_WATCH_MS);
  const share = (100 * ((await cpuMsOf(session)) - before)) / LOG_WATCH_MS;
  const waits = [];
  for (const _ of range(60)) {
    waits.push(await time(() => session.search('marigolds')));
    await delay(130);
  }
  clearInterval(writer);
  await session.close();
  rmSync(path);
  return [
    row('A 15 MB log growing twice a second: CPU', share, '% of a core', { atMost: 15 }),
    row('The slowest of 60 searches for a note meanwhile', Math.max(...waits), 'ms'),
  ];
}

async function cpuToIndex(folder, servers) {
  emptyCache();
  const started = await Promise.all(range(servers).map(() => indexed(folder)));
  const costs = await Promise.all(started.map(({ session }) => cpuMsOf(session)));
  await Promise.all(started.map(({ session }) => session.close()));
  return costs.reduce((sum, cost) => sum + cost);
}

async function fourServers(corpus) {
  const one = await cpuToIndex(corpus, 1);
  const four = await cpuToIndex(corpus, 4);
  return [row('Four servers on a cold cache: CPU', four, 'ms', { against: ['one', one], atMost: 2 })];
}

async function renamedPdfs(corpus, folder) {
  mkdirSync(join(folder, 'before'), { recursive: true });
  for (const [number, id] of spread(filesIn(corpus), PDFS).entries())
    writeFileSync(join(folder, 'before', `${number}.pdf`), pdfOf(corpus, id, 3));
  const { session } = await indexed(folder);
  const first = await cpuMsOf(session);
  await session.hearAfter('list', () => renameSync(join(folder, 'before'), join(folder, 'after')));
  await session.until(
    async () => (await session.ids()).filter((id) => id.startsWith('after/')).length === PDFS,
  );
  await session.settled();
  // The sweep of the stored texts follows, and is part of the cost.
  await delay(3000);
  const rename = (await cpuMsOf(session)) - first;
  await session.close();
  return [
    row(`Renaming a folder of ${PDFS} PDFs: CPU`, rename, 'ms', {
      against: ['first index', first],
      atMost: 0.25,
    }),
  ];
}

async function firstHitMs(vault) {
  let session;
  const ms = await time(async () => {
    session = await connectStdio([vault]);
    while (!(await session.search('marigolds')).ids.includes('plan.md'));
  });
  await (await session.settled()).close();
  return ms;
}

async function memoryAtRestMb(vault) {
  const session = await (await connectStdio([vault], { launch: probed() })).settled();
  await session.search('marigolds');
  await delay(REST_MS);
  const { rssMb } = await probe(session);
  await session.close();
  return rssMb;
}

async function coldStart(vault) {
  const [cold, warm] = [[], []];
  for (const _ of range(7)) {
    emptyCache();
    cold.push(await firstHitMs(vault));
    warm.push(await firstHitMs(vault));
  }
  emptyCache();
  const afterIndexing = await memoryAtRestMb(vault);
  const afterWarmStart = await memoryAtRestMb(vault);
  return [
    row('Process start to the first hit in 170 notes and a PDF, cold cache', median(cold), 'ms', {
      against: ['warm', median(warm)],
      atMost: 2.5,
    }),
    row('Memory there, a minute after the first index', afterIndexing, 'MB', {
      against: ['after a warm start', afterWarmStart],
      atMost: 1.3,
    }),
  ];
}

export async function daily({ corpus, scratch }) {
  const vault = makeVault(corpus, join(scratch, 'vault'));
  return [
    ...(await coldStart(vault)),
    ...(await growingLog(vault)),
    ...(await fourServers(corpus)),
    ...(await renamedPdfs(corpus, join(scratch, 'pdfs'))),
  ];
}
