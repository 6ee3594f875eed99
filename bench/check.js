import { spawnSync } from 'node:child_process';
import { BIN } from '../test/support/session.ts';
import { median, range, row, time } from './measure.js';

export async function check({ corpus }) {
  const run = (...flags) => time(() => spawnSync(process.execPath, [BIN, 'check', corpus, ...flags]));
  const [plain, withLinks] = [[], []];
  for (const _ of range(3)) {
    plain.push((await run()) / 1000);
    withLinks.push((await run('--links')) / 1000);
  }
  return [
    row('`docs-mcp check`, every document read', median(plain), 's', { atMost: 10 }),
    row('The same with `--links`', median(withLinks), 's', {
      against: ['without', median(plain)],
      atMost: 1.5,
    }),
  ];
}
