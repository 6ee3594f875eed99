import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pdf } from '../support/documents.js';
import { utf16 } from '../support/folders.js';
import { serveFiles } from '../support/serve.js';

const LATIN = Buffer.from('name\ncaf\xe9 \x93quoted\x94\n', 'latin1');

test('source and notes are text, with a text type', async () => {
  const files = {
    'a.ts': 'x',
    'a.rs': 'x',
    'a.org': 'x',
    'a.py': 'x',
    'a.bat': 'x',
    Makefile: 'x',
    'README.MD': 'x',
    empty: '',
    'crlf.txt': 'a\r\nb\r',
  };
  const session = await serveFiles(files);
  for (const [id, text] of Object.entries(files)) {
    expect(await session.read(`docs://documents/${id}`)).toMatchObject({
      text,
      mimeType: expect.stringMatching(/^text\//),
    });
  }
  expect((await session.page()).resources.find(({ name }) => name === 'Makefile')).not.toHaveProperty(
    'mimeType',
  );
});

test('binary is a blob, whatever its name or bytes suggest', async () => {
  const video = Buffer.from([0x47, 0x40, 0x00, 0x10, 0xff, 0xff]);
  const session = await serveFiles({
    'ascii.pdf': pdf(['x']),
    'a.svg': '<svg/>',
    'film.ts': video,
    'data.xyz1': video,
  });
  expect(await session.read('docs://documents/ascii.pdf')).toMatchObject({
    blob: pdf(['x']).toString('base64'),
  });
  expect(await session.read('docs://documents/a.svg')).toMatchObject({
    text: '<svg/>',
    mimeType: 'image/svg+xml',
  });
  expect(await session.read('docs://documents/film.ts')).toMatchObject({
    blob: video.toString('base64'),
    mimeType: 'video/mp2t',
  });
  expect(await session.read('docs://documents/data.xyz1')).toMatchObject({
    mimeType: 'application/octet-stream',
  });
  await expect(session.text('film.ts', 'text')).rejects.toThrow('binary file');
});

test('a byte order mark changes nothing, front matter included', async () => {
  const text = '---\r\ntitle: Café 🐘\r\n---\r\nBody';
  const files = {
    'plain.md': text,
    'bom.md': `\ufeff${text}`,
    'le.md': utf16(text),
    'be.md': utf16(text).swap16(),
  };
  const session = await serveFiles(files);
  for (const id of Object.keys(files)) expect(await session.text(id)).toBe(text);
  expect(new Set(Object.values(await session.json('docs://stats')))).toEqual(new Set([text.length - 1]));
  expect((await session.tool('list_documents')).text.match(/— Café 🐘/g)).toHaveLength(4);
});

test('text in another encoding is never garbled', async () => {
  const session = await serveFiles({ 'a.csv': LATIN, 'wide.txt': Buffer.from('no mark', 'utf16le') });
  expect(await session.read('docs://documents/a.csv')).toMatchObject({
    blob: LATIN.toString('base64'),
    mimeType: 'text/csv',
  });
  for (const doc_id of ['a.csv', 'wide.txt']) {
    expect(await session.tool('read_document', { doc_id })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/not UTF-8.*--encoding/),
    });
  }
});

test('a stray NUL is named as the cause', async () => {
  const session = await serveFiles({ 'a.md': 'one\0two' });
  await expect(session.text('a.md', 'text')).rejects.toThrow('holds NUL bytes');
});

test('--encoding applies by glob, and a byte order mark still wins', async () => {
  const files = {
    'old/a.csv': LATIN,
    'old/b.csv': '\ufeffcafé',
    'c.md': 'café',
    'jp.txt': Buffer.from([0x82, 0xa0]),
  };
  const session = await serveFiles(files, {
    args: ['--encoding', '*.csv=windows-1252', '--encoding', 'jp.txt=shift_jis'],
  });
  expect(await Promise.all(Object.keys(files).map((id) => session.text(id)))).toEqual([
    'name\ncafé “quoted”\n',
    'café',
    'café',
    'あ',
  ]);
});

test('a file past the size limit is listed, and refused with the limit', async () => {
  const session = await serveFiles({ 'huge.log': '' });
  truncateSync(join(session.folder, 'huge.log'), 65 << 20);
  await expect(session.text('huge.log')).rejects.toThrow(/65 MiB, over the 64 MiB limit/);
  expect(await session.json('docs://stats')).toEqual({ 'huge.log': null });
});
