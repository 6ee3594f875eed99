import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { docx, sample } from '../support/documents.js';
import { makeFolder, remove, write } from '../support/folders.js';
import { run, serve } from '../support/serve.js';
import { BIN } from '../support/session.js';
import { record } from './record.js';

const RELEASES = new URL('releases/', import.meta.url);

/** The ways in which `now` accepts less than the schema `before` did. */
function narrowings(before, now, path) {
  if (!now) return [`${path} is gone`];
  const { properties = {}, required = [], enum: choices, minimum, maximum, ...others } = now;
  const isWider = {
    required: required.every((name) => before.required?.includes(name)),
    enum: !choices || before.enum?.every((choice) => choices.includes(choice)),
    minimum: minimum === undefined || minimum <= before.minimum,
    maximum: maximum === undefined || maximum >= before.maximum,
    ...Object.fromEntries(Object.entries(others).map(([key, value]) => [key, value === before[key]])),
  };
  return [
    ...Object.keys(isWider).flatMap((key) => (isWider[key] ? [] : `${path}: ${key}`)),
    ...Object.entries(before.properties ?? {}).flatMap(([name, schema]) =>
      narrowings(schema, properties[name], `${path}.${name}`),
    ),
  ];
}

test.each([
  [{ properties: { a: {} } }, { properties: { a: {}, b: {} } }, []],
  [{ properties: { a: {} } }, { properties: {} }, ['tool.a is gone']],
  [{ required: ['a'] }, { required: ['a', 'b'] }, ['tool: required']],
  [{ maximum: 20, minimum: 1 }, { maximum: 10, minimum: 0 }, ['tool: maximum']],
  [{ enum: ['a', 'b'] }, { enum: ['a', 'c'] }, ['tool: enum']],
  [{ type: 'string' }, { type: 'string', maxLength: 5 }, ['tool: maxLength']],
])('from %j to %j, the narrowings are %j', (before, now, expected) => {
  expect(narrowings(before, now, 'tool')).toEqual(expected);
});

test('nothing that a release offered is lost or narrowed', async () => {
  const now = await record(BIN);
  for (const file of readdirSync(RELEASES)) {
    const { tools, prompts, ...shapes } = JSON.parse(readFileSync(new URL(file, RELEASES), 'utf8'));
    expect(now).toMatchObject(shapes);
    expect(narrowings({ properties: tools }, { properties: now.tools }, 'tools')).toEqual([]);
    expect(narrowings({ properties: prompts }, { properties: now.prompts }, 'prompts')).toEqual([]);
  }
});

test('a cache of format 1 is rebuilt without an error, and the text in it goes', async () => {
  const folder = makeFolder({ 'a.docx': docx('marigold') });
  const env = { XDG_CACHE_HOME: makeFolder() };
  await run(['search', 'marigold', folder], { env });
  const [name] = readdirSync(join(env.XDG_CACHE_HOME, 'docs-mcp'));
  const cache = join(env.XDG_CACHE_HOME, 'docs-mcp', name);
  remove(cache);
  // The first release wrote it, for a folder whose a.docx said "zinnia".
  write(cache, { 'index.db': sample('cache-1.db') });

  const session = await (await serve([folder], { env, search: true })).settled();
  expect([(await session.search('marigold')).ids, (await session.search('zinnia')).ids]).toEqual([
    ['a.docx'],
    [],
  ]);
  expect([session.stderr.text, (await session.status()).cacheFailure]).toEqual(['', undefined]);
  expect(readFileSync(join(cache, 'index.db')).includes('zinnia')).toBe(false);
});
