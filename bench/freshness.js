import { execFile } from 'node:child_process';
import { appendFileSync, lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connectStdio } from '../test/support/session.ts';
import { generateCorpus, generateTree } from './corpus.js';
import { median, medianOver, probe, probed, range, row, spread, time } from './measure.js';

const BURST = 20_000;
/** Long enough to hold the garbage collection that follows work, without that being most of it. */
const IDLE_MS = 60_000;
/** Short enough that no stall near the target falls between two questions unseen. */
const ASKING_PAUSE_MS = 10;

function bareWalk(folder) {
  for (const name of readdirSync(folder)) {
    const path = folder + sep + name;
    if (lstatSync(path).isDirectory()) bareWalk(path);
  }
}

async function handshake(large, small) {
  const times = { [small]: [], [large]: [] };
  for (const _ of range(9)) {
    for (const folder of [small, large]) {
      let session;
      times[folder].push(await time(async () => (session = await connectStdio([folder, '--no-search']))));
      await session.close();
    }
  }
  return row('Handshake, large folder', median(times[large]), 'ms', {
    against: ['10 files', median(times[small])],
    atMost: 1.1,
  });
}

/** Asks one thing after another until the watcher runs. Resolves to the longest wait for an answer. */
async function keepAsking(session, id) {
  let watch = 'starting';
  const questions = [
    () => session.complete('note-12'),
    () => session.text(id),
    () => session.page(),
    () => session.client.ping(),
    async () => ({ watch } = await session.status()),
  ];
  let longest = 0;
  while (watch === 'starting') {
    for (const ask of questions) {
      longest = Math.max(longest, await time(ask));
      await delay(ASKING_PAUSE_MS);
    }
  }
  return longest;
}

async function startUp(tree) {
  const [walks, lists, idLists, natives, waits] = [[], [], [], [], []];
  const serving = async (use) => {
    const session = await connectStdio([tree, '--no-search']);
    await use(session, performance.now());
    await session.close();
  };
  for (const _ of range(5)) {
    walks.push(await time(() => bareWalk(tree)));
    await serving(async (session, started) => {
      await session.pages();
      lists.push(performance.now() - started);
      await session.untilStatus(({ watch }) => watch === 'native');
      natives.push(performance.now() - started);
    });
    await serving(async (session, started) => {
      const ids = await session.ids();
      idLists.push(performance.now() - started);
      waits.push(await keepAsking(session, ids.at(-1)));
    });
  }
  const against = ['synchronous walk', median(walks)];
  return [
    row('First full list, from the handshake', median(lists), 'ms', { against, atMost: 1.5 }),
    row('First list of ids (`docs://documents`)', median(idLists), 'ms', { against, atMost: 1.5 }),
    row('Longest wait for an answer while the watcher starts', median(waits), 'ms', { atMost: 150 }),
    row('Until `watch` is `native`, from the handshake', median(natives), 'ms', { against, atMost: 6 }),
  ];
}

async function burst(session, folder, documents) {
  const target = join(folder, 'burst');
  mkdirSync(target);
  const heardBefore = session.heard.length;
  const writer = `for (let n = 0; n < ${BURST}; n++) { const d = 'd' + (n % 20); fs.mkdirSync(d, { recursive: true }); fs.writeFileSync(d + '/' + n + '.md', 'new'); }`;
  await promisify(execFile)(process.execPath, ['-e', writer], { cwd: target });
  const catchUp = await time(() =>
    session.until(async () => (await session.status()).documents === documents + BURST),
  );
  await delay(3000);
  const notifications = session.heard.slice(heardBefore).filter((what) => what === 'list').length;
  return [
    row('Burst of 20,000 files: true after its end', catchUp, 'ms', { atMost: 10_000 }),
    row('Burst of 20,000 files: notifications', notifications, '', { atMost: 30 }),
  ];
}

export async function freshness({ large, scratch }) {
  const folder = large();
  const rows = [
    await handshake(folder, generateCorpus(join(scratch, 'small'), 10)),
    ...(await startUp(generateTree(join(scratch, 'tree')))),
  ];

  const session = await connectStdio([folder, '--no-search', '--verbose'], { launch: probed() });
  await session.pages();
  await session.settled();
  const ids = await session.ids();
  const typed = spread(ids, 40).map((id, index) => basename(id).slice(0, 1 + (index % 8)));
  const completion = await medianOver(typed, (value) => session.complete(value));
  const edited = spread(ids, 40);
  await session.listen('docs://documents');
  const save = await medianOver(edited, (id) =>
    session.hearAfter('docs://documents', () => appendFileSync(join(folder, id), '\n')),
  );
  const walks = session.stderr.text.match(/rescanning/g)?.length ?? 0;
  const busy = await probe(session);
  await delay(IDLE_MS);
  const idle = await probe(session);
  rows.push(
    row('Save to notification', save, 'ms', { atMost: 50 }),
    row('Completion', completion, 'ms', { atMost: 30 }),
    row('Peak memory', idle.peakMb, 'MB', { atMost: 250 }),
    row('Tree walks during 40 edits', walks, '', { atMost: 0 }),
    row('Idle CPU over 60 s', (100 * (idle.cpuMs - busy.cpuMs)) / IDLE_MS, '%', { atMost: 1 }),
    ...(await burst(session, folder, ids.length)),
  );
  await session.close();
  rmSync(join(folder, 'burst'), { recursive: true });
  return rows;
}
