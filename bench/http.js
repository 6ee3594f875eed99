import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, connectHttp, startHttp } from '../test/support/session.ts';
import { generateCorpus } from './corpus.js';
import { probe, probed, range, row, spread, time } from './measure.js';

const eraOf = (number) => (number % 2 === 0 ? '2025' : '2026');

/** Clients come, listen and go without ending their session, as most real ones do. */
async function churn(url, count) {
  await Promise.all(
    range(10).map(async () => {
      for (const number of range(count / 10)) {
        const session = await connectHttp(url, { era: eraOf(number) });
        await session.listen('docs://documents');
        await session.close();
      }
    }),
  );
}

export async function http({ scratch }) {
  const folder = generateCorpus(join(scratch, 'team'), 1000);
  const server = await startHttp([folder, '--no-search'], {
    launch: probed(BIN, '--expose-gc'),
    env: { DOCS_MCP_TOKEN: '' },
  });
  try {
    const sessions = await Promise.all(
      range(200).map((number) => connectHttp(server.url, { era: eraOf(number) })),
    );
    await sessions[0].settled();
    await Promise.all(sessions.map((session) => session.listen()));
    const hearing = Promise.all(sessions.map((session) => session.hearAfter('list', () => {})));
    const allHeard = await time(() => {
      writeFileSync(join(folder, 'edited.md'), 'news');
      return hearing;
    });

    const ids = spread(await sessions[0].ids(), 40);
    let errors = 0;
    await Promise.all(
      sessions.slice(0, 50).map(async (session) => {
        for (const id of ids) await session.text(id).catch(() => errors++);
      }),
    );
    await Promise.all(sessions.map((session) => session.close()));

    const fresh = await probe(server);
    // Abandoned sessions are kept up to their cap of 1,000, so fill that first.
    await churn(server.url, 2000);
    const before = await probe(server);
    await churn(server.url, 5000);
    const after = await probe(server);
    return [
      row('200 listeners: the last one hears an edit', allHeard, 'ms'),
      row('50 concurrent readers: errors in 2,000 reads', errors, '', { atMost: 0 }),
      row('Heap with the session table full', before.heapMb, 'MB', { against: ['at first', fresh.heapMb] }),
      row('Heap after 5,000 more connects', after.heapMb, 'MB', {
        against: ['before', before.heapMb],
        atMost: 1.1,
      }),
      row('Resident memory after them', after.rssMb, 'MB', {
        against: ['before', before.rssMb],
        atMost: 1.1,
      }),
    ];
  } finally {
    await server.stop();
  }
}
