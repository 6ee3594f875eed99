import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const inDocs = (name) => fileURLToPath(new URL(`../docs/${name}`, import.meta.url));

test('docs/reference.md is current; if not, run `npm run docs`', () => {
  const generated = execFileSync(
    process.execPath,
    ['--import', 'tsx', inDocs('generate-reference.js'), '--print'],
    {
      encoding: 'utf8',
    },
  );
  expect(readFileSync(inDocs('reference.md'), 'utf8')).toBe(generated);
});
