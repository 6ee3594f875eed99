import { execFileSync } from 'node:child_process';
import { BIN } from '../test/support/session.ts';
import { medianOver, range, row } from './measure.js';

export async function check({ corpus }) {
  const ms = await medianOver(range(3), () => execFileSync(process.execPath, [BIN, 'check', corpus]));
  return [row('`docs-mcp check`, every document read', ms / 1000, 's', { atMost: 10 })];
}
