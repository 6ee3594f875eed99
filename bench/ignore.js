import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { BIN } from '../test/support/session.ts';
import { medianOver, range, row } from './measure.js';

const ROUNDS = 3;
const letter = (number) => String.fromCharCode(97 + (Math.floor(number) % 26));
const LINES = {
  names: (n) => `page-${n * 7}.md`,
  paths: (n) => `/part-${n % 100}/page-${n * 7}.md`,
  extensions: (n) => `*.ext${n}`,
  'stars and `**`': (n) => (n % 2 ? `**/cache-${n}/**/*.md` : `*draft*${n}*`),
  'classes alone': (n) => `*[${letter(n)}0]?[${letter(n / 26)}1][${letter(n / 676)}_]`,
};
const KINDS = Object.values(LINES);
const mixed = (n) => (n % 7 === 0 ? '!' : '') + KINDS[n % KINDS.length](n);

/** Whole commands are timed, so Node's start counts against us. */
export async function ignore({ scratch }) {
  const cwd = join(scratch, 'ignore');
  for (const n of range(2000)) {
    mkdirSync(join(cwd, `part-${n % 100}`), { recursive: true });
    writeFileSync(join(cwd, `part-${n % 100}`, `page-${n}.md`), '');
  }
  const git = (...args) => execFileSync('git', ['-c', `core.excludesFile=${devNull}`, ...args], { cwd });
  git('init', '--quiet');
  const rows = [];
  for (const [kind, line] of Object.entries({ ...LINES, mixed })) {
    writeFileSync(join(cwd, '.gitignore'), range(10_000).map(line).join('\n'));
    const ours = await medianOver(range(ROUNDS), () => execFileSync(process.execPath, [BIN, 'list', cwd]));
    const theirs = await medianOver(range(ROUNDS), () => git('ls-files', '--others', '--exclude-standard'));
    const measure = `List 2,000 files past 10,000 ignore lines: ${kind}`;
    rows.push(row(measure, ours, 'ms', { against: ['git', theirs], atMost: 5 }));
  }
  return rows;
}
