import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const readJson = (name) => JSON.parse(readFileSync(new URL(`../${name}`, import.meta.url), 'utf8'));

test('server.json names the same package and version as package.json', () => {
  const { name, mcpName, version, description } = readJson('package.json');
  expect(readJson('server.json')).toMatchObject({
    name: mcpName,
    version,
    description,
    packages: [{ identifier: name, version }],
  });
});
