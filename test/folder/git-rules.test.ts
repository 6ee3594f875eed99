import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { DocumentSet } from '../../src/library/document-set.js';
import { resolveSettings } from '../../src/library/settings.js';
import { IS_LINUX, makeFolder, remove, write } from '../support/folders.js';
import { git, listedByGit, makeRepository } from '../support/git.js';
import { serve } from '../support/serve.js';

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

async function served(folder) {
  const documents = new DocumentSet(await resolveSettings({ folders: [folder], watch: false }));
  await documents.scanned();
  documents.close();
  return documents.all.map(({ id }) => id);
}

const FOLDERS = ['a', 'b', 'A', 'docs', 'Docs', 'a b', 'é'];
const FILES = [
  'x',
  'X',
  'ab',
  'a.md',
  'B.MD',
  'p.txt',
  'é.md',
  'É.md',
  'x ',
  '#x',
  '!x',
  '[a]',
  '*',
  'a-1',
  'a\\b',
];
const WILD = [
  '*',
  '*',
  '?',
  '??',
  '*.md',
  '*.txt',
  'a*',
  '*b*',
  '*o*s',
  '?.md',
  'x\\ ',
  '\\#x',
  '\\!x',
  '\\*',
];
// No class or escape holds a lone capital: under ignorecase git never matches one, and we do.
const CLASSES = [
  '[a-c]',
  '[!a]',
  '[^x]*',
  '[A-Z]*',
  '[[:upper:]]*',
  '*[[:digit:]]',
  '[]a]',
  '[a-]*',
  '[z-a]',
  '[Dd]ocs',
];
const ODD = [
  '\\[a]',
  '[a',
  '[a/b]',
  '[[:nope:]]',
  'a\\\\b',
  'x\\',
  '[é]*',
  '[\\]x]',
  '[[]a]',
  '{a,b}',
  '**.md',
  '',
];

const folder = fc.array(fc.constantFrom(...FOLDERS), { maxLength: 3 }).map((names) => names.join('/'));
const name = fc.oneof(
  ...[FOLDERS, FILES, WILD, WILD, CLASSES, ODD, ['**', '**', '***']].map((names) =>
    fc.constantFrom(...names),
  ),
);
const line = fc
  .tuple(
    fc.constantFrom('', '', '!'),
    fc.constantFrom('', '', '', '/', '**/'),
    fc.oneof(
      name,
      fc.array(name, { minLength: 1, maxLength: 4 }).map((names) => names.join('/')),
    ),
    fc.constantFrom('', '', '', '/', '/**', '  ', '/ ', '\r'),
  )
  .map((parts) => parts.join(''))
  // Git takes `**` before an escaped slash for one folder or more.
  .filter((text) => !text.includes('\\/'));
const rules = fc.array(line, { maxLength: 6 }).map((lines) => lines.join('\n'));
const repository = fc.record({ ignoresCase: fc.boolean(), exclude: rules, excludesFile: rules });
const layout = fc.record({
  files: fc.array(fc.tuple(folder, fc.constantFrom(...FILES)), { minLength: 20, maxLength: 40 }),
  outer: repository,
  top: rules,
  // Each number picks a folder that holds files.
  nested: fc.array(fc.tuple(fc.nat(), repository), { maxLength: 2 }),
  ignoreFiles: fc.array(fc.tuple(fc.nat(), rules), { maxLength: 4 }),
  subfolder: fc.nat(),
});

function writeRepository(path, { ignoresCase, exclude, excludesFile }) {
  makeRepository(path, `[core]\nignorecase = ${ignoresCase}\nexcludesFile = .excludes\n`);
  write(path, { '.git/info/exclude': exclude, '.excludes': excludesFile });
}

// Other systems can't hold all of these names.
test.runIf(IS_LINUX)('what is served is what git lists', async () => {
  const scratch = makeFolder();
  const root = join(scratch, 'repository');
  const agrees = fc.asyncProperty(layout, async ({ files, outer, top, nested, ignoreFiles, subfolder }) => {
    remove(root);
    const pick = (number) => {
      const names = files[number % files.length][0].split('/');
      return join(root, ...names.slice(0, 1 + (number % 3)));
    };
    write(root, { ...empty(...files.map((path) => join(...path))), '.gitignore': top });
    writeRepository(root, outer);
    for (const [number, inner] of nested) writeRepository(pick(number), inner);
    for (const [number, text] of ignoreFiles) write(pick(number), { '.gitignore': text });
    expect(await served(root)).toEqual(listedByGit(root, scratch));
    // A folder that git ignores whole is served on purpose.
    const inSubfolder = listedByGit(pick(subfolder), scratch);
    if (inSubfolder.length > 0) expect(await served(pick(subfolder))).toEqual(inSubfolder);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 40 });
});

test
  .runIf(IS_LINUX)
  .each([
    '[core]\n\texcludesFile = ~/rules\n\tignorecase = true',
    '\ufeff[CORE] ExcludesFILE="~/my rules" ; why\r\nIgnoreCase\r\n',
    '[core]\nexcludesfile = ~/my rules  # why\nignorecase = yes\n[core]\nignorecase = 0',
    '[core]\nexcludesfile = ../ru\\\nles\nignorecase = ON\n[core "other"]\nignorecase = false',
    '[alias]\nx = "!echo [core] \\" # "\nexcludesfile = ~/rules\n[core]\n# ignorecase = true',
    '[core]\nexcludesfile = ~/rules\nexcludesfile =\nignorecase =',
    '[include]\npath = ../../included\npath = nowhere\n[core]\nignorecase = false',
    '[includeIf "gitdir:~/repository/"]\npath = ~/included',
    '[includeIf "gitdir:elsewhere/"]\npath = ~/included',
    '[includeIf "onbranch:ma*"]\npath = ~/included',
  ])('the config %j is read as git reads it', async (config) => {
  const home = makeFolder({
    ...empty('repository/a.md', 'repository/b.md', 'repository/Private/c.md'),
    'repository/.gitignore': 'private/',
    rules: 'a.md',
    'my rules': 'b.md',
    included: '[core]\nexcludesFile = ~/rules\nignorecase = true',
  });
  const root = join(home, 'repository');
  makeRepository(root, config);
  vi.stubEnv('HOME', home);
  const ids = await served(root).finally(() => vi.unstubAllEnvs());
  expect(ids).toEqual(listedByGit(root, home));
});

test('a folder that one file ignores and a stronger one brings back keeps the rules above it', async () => {
  const root = makeFolder({
    ...empty('docs/sub/p.txt', 'docs/sub/a.md'),
    '.git/info/exclude': 'docs/',
    '.gitignore': '!docs/\n*.txt',
  });
  makeRepository(root);
  expect(await served(join(root, 'docs/sub'))).toEqual(['a.md']);
});

test('rules restart in a work tree, but not at a stray .git, and hide committed files too', async () => {
  const root = makeFolder({ ...empty('a.txt', 'b.md', 'stray/.git/x', 'stray/c.txt') });
  git(root, ['init', '--quiet']);
  git(root, ['add', 'a.txt', 'b.md']);
  git(root, ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--message=a']);
  git(root, ['worktree', 'add', 'tree']);
  write(root, { '.gitignore': '*.txt', '.git/info/exclude': '/b.md' });
  expect(await served(root)).toEqual(['tree/a.txt']);
});

test.each([
  ['no objects', (dotGit) => remove(dotGit, 'objects')],
  ['no refs', (dotGit) => remove(dotGit, 'refs')],
  ['an empty HEAD', (dotGit) => write(dotGit, { HEAD: '' })],
  ['a HEAD that names no branch', (dotGit) => write(dotGit, { HEAD: 'ref: main' })],
])('rules do not restart at a .git with %s', async (_, damage) => {
  const root = makeFolder({ ...empty('in/a.txt', 'in/b.md'), '.gitignore': '*.txt' });
  makeRepository(root);
  makeRepository(join(root, 'in'));
  expect(await served(root)).toEqual(['in/a.txt', 'in/b.md']);
  damage(join(root, 'in/.git'));
  expect(listedByGit(root)).toEqual(['in/b.md']);
  expect(await served(root)).toEqual(['in/b.md']);
});

test("changes to a nested repository's settings hold for the next read, and are announced", async () => {
  const root = makeFolder({ ...empty('in/a.md', 'in/b.md', 'in/c.md'), 'in/.git/rules': 'a.md\nB.md' });
  makeRepository(join(root, 'in'));
  const session = await (await serve([root])).settled();
  await session.listen();
  write(root, { 'in/.git/config': '[core]\nexcludesFile = .git/rules\nignorecase = false' });
  await expect(session.text('in/a.md')).rejects.toThrow('not found');
  write(root, { 'in/.git/config': '[core]\nexcludesFile = .git/rules\nignorecase = true' });
  await session.until(async () => (await session.ids()).join() === 'in/c.md');
  write(root, { 'in/.git/rules': 'c.md' });
  await session.until(async () => (await session.ids()).join() === 'in/a.md,in/b.md');
});
