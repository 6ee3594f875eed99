// docs-mcp beside the reference filesystem server, taking turns on one folder.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BIN, connectStdio } from '../test/support/session.ts';
import { median, medianOver, probe, probed, range, row, spread, time } from './measure.js';

const PEER = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const STARTS = 21;
const ROUNDS = 7;
const READS = 500;
const TURN = 50;

export async function peer({ corpus }) {
  const samples = {};
  const record = (name, value) => (samples[name] ??= []).push(value);
  const servers = {
    ours: { script: BIN, args: [corpus, '--no-search'] },
    peer: { script: PEER, args: [corpus] },
    indexing: { script: BIN, args: [corpus, '--no-cache'] },
  };

  for (const _ of range(STARTS)) {
    for (const [name, { script, args }] of Object.entries(servers)) {
      let session;
      record(
        `${name} start`,
        await time(async () => (session = await connectStdio(args, { launch: [process.execPath, script] }))),
      );
      await session.close();
    }
  }

  const open = async (name) => {
    const session = await connectStdio(servers[name].args, { launch: probed(servers[name].script) });
    if (name !== 'peer') await session.untilStatus(({ watch }) => watch !== 'starting');
    return session;
  };
  for (const _ of range(ROUNDS)) {
    const [ours, other] = [await open('ours'), await open('peer')];
    let ids;
    record('ours ids', await time(async () => (ids = await ours.ids())));
    record('peer tree', await time(() => other.tool('directory_tree', { path: corpus })));
    record('ours pages', await time(() => ours.pages()));
    record('peer glob', await time(() => other.tool('search_files', { path: corpus, pattern: '**/*' })));
    const sample = spread(ids, READS);
    for (let first = 0; first < READS; first += TURN) {
      const turn = sample.slice(first, first + TURN);
      record('ours read', await medianOver(turn, (id) => ours.text(id)));
      record(
        'peer read',
        await medianOver(turn, (id) => other.tool('read_text_file', { path: join(corpus, id) })),
      );
    }
    record('ours memory', (await probe(ours)).peakMb);
    record('peer memory', (await probe(other)).peakMb);
    await Promise.all([ours.close(), other.close()]);

    // Alone, since its indexing would slow the other two as well.
    const indexing = await open('indexing');
    record('indexing read', await medianOver(sample, (id) => indexing.text(id)));
    if ((await indexing.status()).pending === 0) console.error('Indexing ended before the reads did.');
    await indexing.close();
  }

  const compare = (measure, name, unit, [label, other], atMost) =>
    row(measure, median(samples[name]), unit, { against: [label, median(samples[other])], atMost });
  return [
    compare('Process start to handshake', 'ours start', 'ms', ['peer', 'peer start'], 0.6),
    compare(
      'Listing every id (`docs://documents`)',
      'ours ids',
      'ms',
      ['peer `search_files`', 'peer glob'],
      0.1,
    ),
    compare(
      'Listing every id (`docs://documents`)',
      'ours ids',
      'ms',
      ['peer `directory_tree`', 'peer tree'],
      0.1,
    ),
    compare(
      'Listing with size and date (`resources/list`)',
      'ours pages',
      'ms',
      ['peer `search_files`', 'peer glob'],
      0.1,
    ),
    compare(
      'Listing with size and date (`resources/list`)',
      'ours pages',
      'ms',
      ['peer `directory_tree`', 'peer tree'],
      0.1,
    ),
    compare('Reading one file', 'ours read', 'ms', ['peer', 'peer read'], 0.9),
    compare('Peak memory, watcher running', 'ours memory', 'MB', ['peer', 'peer memory'], 1.25),
    compare('Handshake with search on', 'indexing start', 'ms', ['search off', 'ours start'], 1.05),
    compare('Reading one file while indexing', 'indexing read', 'ms', ['search off', 'ours read'], 2),
  ];
}
