// docs-mcp beside the reference filesystem server, taking turns on one folder.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BIN, connectStdio } from '../test/support/session.js';
import { median, medianOver, probe, probed, range, row, spread, time } from './measure.js';

const PEER = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const STARTS = 21;
const ROUNDS = 7;
const READS = 300;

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

  let ids;
  for (const _ of range(ROUNDS)) {
    for (const [name, { script, args }] of Object.entries(servers)) {
      const session = await connectStdio(args, { launch: probed(script) });
      const isPeer = name === 'peer';
      if (isPeer) {
        record('peer tree', await time(() => session.tool('directory_tree', { path: corpus })));
        record(
          'peer glob',
          await time(() => session.tool('search_files', { path: corpus, pattern: '**/*' })),
        );
      } else {
        await session.untilStatus(({ watch }) => watch !== 'starting');
        record(`${name} ids`, await time(async () => (ids = await session.ids())));
        record(`${name} pages`, await time(() => session.pages()));
      }
      const read = isPeer
        ? (id) => session.tool('read_text_file', { path: join(corpus, id) })
        : (id) => session.text(id);
      record(`${name} read`, await medianOver(spread(ids, READS), read));
      if (name === 'indexing' && (await session.status()).pending === 0)
        console.error('Indexing ended before the reads did.');
      record(`${name} memory`, (await probe(session)).peakMb);
      await session.close();
    }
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
    compare('Reading one file', 'ours read', 'ms', ['peer', 'peer read'], 0.75),
    compare('Peak memory, watcher running', 'ours memory', 'MB', ['peer', 'peer memory'], 1.25),
    compare('Handshake with search on', 'indexing start', 'ms', ['search off', 'ours start'], 1.05),
    compare('Reading one file while indexing', 'indexing read', 'ms', ['search off', 'ours read'], 2),
  ];
}
