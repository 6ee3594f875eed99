import { symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseUri, uriOf } from '../../src/library/uris.js';
import { IS_LINUX, IS_POSIX, makeFolder } from '../support/folders.js';
import { serve, serveFiles } from '../support/serve.js';

const holdingTheirNames = (names) => Object.fromEntries(names.map((name) => [name, name]));

test('any file name survives id → URI → id', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', minLength: 1, maxLength: 3 }),
    fc.constantFrom('%', '%2F', '%25', '#', '?', '/', '..', "!'()*", '\n'),
  );
  const ids = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(ids, (id) => {
      const uri = uriOf('documents', id);
      expect(uri).toMatch(/^docs:\/\/documents\/([\w.~/-]|%[0-9A-F]{2})+$/);
      expect(parseUri(uri).ids[0]).toBe(id);
      expect(parseUri(`docs://documents/${encodeURIComponent(id)}`).ids[0]).toBe(id);
      expect(parseUri(`docs://documents/${id}`).ids).toContain(id);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('awkward names are listed, counted, and readable by the listed, the encoded and the raw URI', async () => {
  const names = [
    '50% plan.md',
    'C#.md',
    'a, b (1).md',
    'a+b&c.md',
    'sub/x.md',
    'x%20y.md',
    'Зоны.md',
    '{.md',
    '🐘.md',
    '__proto__',
    '10',
    '9',
  ];
  if (IS_POSIX) names.push('why?.md', 'back\\slash.md', 'line\nbreak.md');
  const session = await serveFiles(holdingTheirNames(names));
  const listed = (await session.page()).resources.slice(3);
  expect(listed.map(({ name }) => name)).toEqual(names.toSorted());
  expect(Object.keys(await session.json('docs://stats')).sort()).toEqual(names.toSorted());
  for (const { name, uri: written } of listed) {
    for (const uri of [written, `docs://documents/${encodeURIComponent(name)}`, `docs://documents/${name}`]) {
      expect(await session.read(uri)).toMatchObject({ uri, text: name });
    }
  }
});

test.runIf(IS_LINUX)('names that differ only slightly are different documents', async () => {
  const names = ['a_b.md', 'a-b.md', 'a b.md', 'A-b.md', 'a%20b.md', 'é.md', 'e\u0301.md'];
  const session = await serveFiles(holdingTheirNames(names));
  expect(await Promise.all(names.map((name) => session.text(name)))).toEqual(names);
});

test('a name is found in another Unicode form', async () => {
  const session = await serveFiles({
    'e\u0301te\u0301/e\u0301.md': 'decomposed',
    '9.41\u202fAM.txt': 'narrow',
  });
  expect([await session.text('été/é.md'), await session.text('9.41 AM.txt')]).toEqual([
    'decomposed',
    'narrow',
  ]);
});

test.runIf(IS_LINUX)('a name that is not UTF-8 is skipped and counted', async () => {
  const folder = makeFolder({ 'a.md': '' });
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.from([0xe9])]), '');
  const session = await (await serve([folder])).settled();
  expect(await session.status()).toMatchObject({
    documents: 1,
    watch: 'native',
    skipped: { 'invalid-name': 1 },
  });
});

test('a date past the year 9999 does not cost the list', async () => {
  const folder = makeFolder({ 'a.md': '' });
  utimesSync(join(folder, 'a.md'), 4e11, 4e11);
  expect((await (await serve([folder])).page()).resources.at(-1).name).toBe('a.md');
});

test.each(['~/notes', '~Notes', 'link', 'notes/', 'a=b'])(
  'the folder argument %s is served',
  async (argument) => {
    const home = makeFolder({ 'notes/a.md': 'found', '~Notes/a.md': 'found', 'a=b/a.md': 'found' });
    symlinkSync(join(home, 'notes'), join(home, 'link'), 'junction');
    const session = await serve([argument], { cwd: home, env: { HOME: home, USERPROFILE: home } });
    expect([await session.ids(), await session.text('a.md')]).toEqual([['a.md'], 'found']);
  },
);
