import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ReadLanes, ReadTimeout } from '../../src/folder/read-lanes.js';
import { IS_POSIX, makeFolder } from '../support/folders.js';

// Opening a FIFO blocks a file-system thread for good, just as a cloud placeholder can.
test.runIf(IS_POSIX)('reads that never return leave threads for the rest', async () => {
  const folder = makeFolder({ 'fine.md': 'fine' });
  const stuck = [1, 2, 3, 4, 5, 6].map((number) => join(folder, `stuck${number}`));
  execFileSync('mkfifo', stuck);
  const lanes = new ReadLanes(500);
  const started = [];
  const read = (path, priority) =>
    lanes.run(path, priority, () => {
      started.push(path);
      return readFile(path, 'utf8');
    });

  await expect(read(stuck[0], 'background')).rejects.toBeInstanceOf(ReadTimeout);
  expect(await read(join(folder, 'fine.md'), 'background')).toBe('fine');
  const attempts = [
    ...stuck.map((path) => read(path, 'background')),
    ...stuck.map(() => read(stuck[0], 'request')),
  ];
  for (const { reason } of await Promise.allSettled(attempts)) expect(reason).toBeInstanceOf(ReadTimeout);
  expect(started.filter((path) => stuck.includes(path))).toEqual(stuck.slice(0, 2));
  expect(await read(join(folder, 'fine.md'), 'request')).toBe('fine');
  expect(await lanes.returnWithin(10)).toBe(false);

  for (const path of stuck.slice(0, 2)) writeFileSync(path, '');
});
