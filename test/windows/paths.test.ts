import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pdf } from '../support/documents.js';
import { NOTES } from '../support/folders.js';
import { makeRepository } from '../support/git.js';
import { runOnWindows, serveOnWindows, unixPath, windowsFolder } from './wine.js';

test('check --strict passes', async () => {
  const folder = windowsFolder();
  cpSync(NOTES, unixPath(folder), { recursive: true });
  const args = ['check', folder, '--strict', '--expect', 'guides/setup.md', '--json'];
  const { code, stdout, stderr } = await runOnWindows(args);
  const { checks, findings } = JSON.parse(stdout);
  expect(findings).toEqual([]);
  expect(checks.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect([code, stderr]).toEqual([0, '']);
});

test('folders on two drives are listed, read, searched and grepped', async () => {
  const notes = windowsFolder({ 'Été 2026/plan b.md': 'marigold seeds\r\n', 'other.md': 'tulip' });
  const reports = windowsFolder({ 'q1/report.pdf': pdf(['marigold sales']) }, 'D:\\reports');
  const folders = [`notes=${notes}\\`, `work=${reports.toLowerCase().replace('\\', '/')}`];
  const session = await (await serveOnWindows(folders, { search: true })).settled();
  const both = ['notes/Été 2026/plan b.md', 'work/q1/report.pdf'];

  expect((await session.ids()).sort()).toEqual([...both, 'notes/other.md'].sort());
  expect(await session.text(both[0])).toBe('marigold seeds\r\n');
  expect(await session.text(both[1], 'text')).toContain('marigold sales');
  expect((await session.search('marigold')).ids.sort()).toEqual(both);
  const { text } = await session.tool('grep_documents', { pattern: 'marigold' });
  for (const id of both) expect(text).toContain(id);
  expect(session.stderr.text).toBe('');
});

test('a relative folder, an id and a --path may have backslashes', async () => {
  const cwd = windowsFolder({ 'a/b/c/d.md': 'marigold', 'a/b/e.md': 'marigold' });
  const output = async (...args) => (await runOnWindows(args, { cwd })).stdout;
  expect(await output('read', 'c\\d.md', '.\\a\\b')).toBe('marigold');
  const matches = await output('grep', 'marigold', 'a', '--path', 'b\\c', '--files-only');
  expect(matches).toContain('b/c/d.md');
  expect(matches).not.toContain('e.md');
});

test('what is hidden stays hidden, in any case and by any other spelling', async () => {
  const hidden = ['Drafts/a.md', 'HR.PDF', 'old/Private/b.md', 'build/c.md', 'sub/d.LOG', '.env'];
  const outer = windowsFolder({
    '.gitignore': '/docs/build/\r\n*.log\r\n',
    'outside.md': 'secret',
    'docs/kept.md': 'kept',
    ...Object.fromEntries(hidden.map((id) => [`docs/${id}`, 'secret'])),
  });
  makeRepository(unixPath(outer), '[core]\n\tignorecase = true\n');
  const excludes = ['drafts', '*.pdf', 'old\\private'].flatMap((glob) => ['--exclude', glob]);
  const session = await serveOnWindows([`${outer}\\docs`, ...excludes]);
  expect(await session.ids()).toEqual(['kept.md']);

  const spellings = ['drafts/A.MD', 'Drafts\\a.md', 'HR.PDF.', 'HR.PDF::$DATA', '..\\outside.md', 'NUL'];
  for (const id of [...hidden, ...spellings, `${outer}\\outside.md`])
    await expect(session.text(id), id).rejects.toThrow('not found');
});
