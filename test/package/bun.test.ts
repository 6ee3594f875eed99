import { describe, expect, test } from 'vitest';
import { IS_LINUX, NOTES } from '../support/folders.js';
import { run, serve } from '../support/serve.js';
import { BIN } from '../support/session.js';
import { expectEveryWorkerToRun, folderForEveryParser } from './every-worker.js';
import { toolFile } from './npm.js';

// Bun 1.3, because it differs more from Node than later ones do.
const launch = [toolFile('@oven/bun-linux-x64/bin/bun'), BIN];

describe.runIf(IS_LINUX && process.arch === 'x64')('on Bun', () => {
  test.each(['stdio', 'http'])('every worker runs, over %s', async (transport) => {
    await expectEveryWorkerToRun(await serve([folderForEveryParser()], { launch, transport, search: true }));
  });

  test('a command prints its answer before it ends', async () => {
    const { code, stdout } = await run(['search', 'ledger', NOTES], { launch });
    expect([code, stdout]).toEqual([0, expect.stringContaining('borrowing-rules.pdf')]);
  });
});
