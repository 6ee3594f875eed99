import { execFile } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connectStdio } from '../test/support/session.ts';
import { generateCorpus } from './corpus.js';
import { median, medianOver, probe, probed, range, row, spread, time } from './measure.js';

const BURST = 20_000;
/** Long enough to hold the garbage collection that follows work, without that being most of it. */
const IDLE_MS = 60_000;

/** Each directory's entries at once, which is the quickest plain use of the promise API. */
async function bareWalk(folder) {
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const stats = await Promise.all(paths.map((path) => lstat(path)));
  for (const [index, path] of paths.entries()) if (stats[index].isDirectory()) await bareWalk(path);
}

async function startUp(large, small) {
  const [handshakes, lists, walks] = [{ [small]: [], [large]: [] }, [], []];
  for (const round of range(9)) {
    for (const folder of [small, large]) {
      let session;
      handshakes[folder].push(
        await time(async () => (session = await connectStdio([folder, '--no-search']))),
      );
      if (folder === large && round < 5) lists.push(await time(() => session.pages()));
      await session.close();
    }
    if (round < 5) walks.push(await time(() => bareWalk(large)));
  }
  return [
    row('Handshake, large folder', median(handshakes[large]), 'ms', {
      against: ['10 files', median(handshakes[small])],
      atMost: 1.1,
    }),
    row('First full list, from the handshake', median(lists), 'ms', {
      against: ['bare walk', median(walks)],
      atMost: 2,
    }),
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
  const rows = await startUp(folder, generateCorpus(join(scratch, 'small'), 10));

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
    row('Longest event-loop stall, watcher start included', busy.stallMs, 'ms', { atMost: 100 }),
    row('Peak memory', idle.peakMb, 'MB', { atMost: 250 }),
    row('Tree walks during 40 edits', walks, '', { atMost: 0 }),
    row('Idle CPU over 60 s', (100 * (idle.cpuMs - busy.cpuMs)) / IDLE_MS, '%', { atMost: 1 }),
    ...(await burst(session, folder, ids.length)),
  );
  await session.close();
  rmSync(join(folder, 'burst'), { recursive: true });
  return rows;
}
