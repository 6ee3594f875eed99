import { expect, test } from 'vitest';
import { parseUri, uriOf } from '../../src/library/uris.js';
import { lastMention, nextMention, writeMention } from '../../src/mcp/mention/syntax.js';
import { holdsPhrases, parseQuery } from '../../src/search/query.js';
import { snippetOf } from '../../src/search/snippet.js';
import { readFrontMatter } from '../../src/text/front-matter.js';

test.each([
  ['How do subscriptions work?', { terms: ['subscript', 'work'], phrases: [] }],
  ['to be', { terms: ['to', 'be'] }],
  ['"running shoes" cheap', { phrases: ['running shoes'], required: [['run', 'shoe']] }],
  ['„rote Rose“', { phrases: ['rote Rose'] }],
  ['"unclosed', { phrases: [], required: [] }],
  ['list_changed', { preferred: [['list_changed'], ['list', 'chang']] }],
  ['?!', { terms: [] }],
])('the query %s', (text, expected) => {
  const query = parseQuery(text);
  expect({ ...query, terms: query.words.flatMap(({ words }) => words) }).toMatchObject(expected);
});

test.each([
  ['Running,\n*shoes*', 'running shoes', true],
  ['Café au lait', 'cafe au', true],
  ['run shoe', 'running shoes', false],
  ['outrunning shoes', 'running shoes', false],
  ['用户认证流程', '认证', true],
])('whether %j holds the phrase %j', (text, phrase, expected) => {
  expect(holdsPhrases(text, [phrase])).toBe(expected);
});

const PADDING = 'and so on '.repeat(30);

test.each([
  ['Sow  the\nseeds.', 'seed', /^Sow the seeds\.$/, ['seeds']],
  [`${PADDING}marigold ${PADDING}`, 'marigold', /^….* marigold .*…$/, ['marigold']],
  [`soil ${PADDING}wet soil ${PADDING}`, 'wet soil', /^….*wet soil/, ['wet', 'soil']],
  [
    `${'it must be, not so '.repeat(9)}MUST NOT log ${PADDING}`,
    '"MUST NOT"',
    /MUST NOT log and/,
    ['must', 'not', 'MUST NOT'],
  ],
  ['本系统的用户认证流程', '认证', /^本系统/, ['认证']],
  [PADDING, 'absent', /^and so on.*…$/, []],
])('snippet %#', (section, query, pattern, marked) => {
  const { text, matches } = snippetOf(section, parseQuery(query), 80);
  expect(text).toMatch(pattern);
  expect(matches.map(([start, end]) => text.slice(start, end))).toEqual(marked);
});

test.each([
  ['---\ntitle: Plan\ntags: [a, b]\n---\n', 'Plan', ['a', 'b']],
  ['---\r\ntitle: "A: b"\r\ntags:\r\n  - "#a"\r\n---\r\n', 'A: b', ['a']],
  ['---\ntitle: 2026\ntag: a, b\n...\n', '2026', ['a', 'b']],
  ['---\ntitle: a: b\n---\n', 'a: b', []],
  ['---js\ntitle: "x"\n---\n', undefined, []],
])('the front matter %j', (block, title, tags) => {
  expect(readFrontMatter(`${block}Body`)).toMatchObject({ title, tags, end: block.length });
});

test.each(['---\nProse between rules\n---\n', '--- title: a\n---\n', '---\ntitle: never closed\n'])(
  '%j is not front matter',
  (text) => {
    expect(readFrontMatter(text).end).toBe(0);
  },
);

test.each([
  ['See @plan.md', ['plan.md']],
  ['(@plan.md).', ['plan.md).', 'plan.md)', 'plan.md']],
  ['@"a \\"b\\".md"', ['a "b".md']],
  ['@“a b.md”', ['a b.md']],
  ['@my notes.md now', ['my notes.md', 'my']],
  ['看@a.md的', ['a.md的', 'a.md']],
  ['@docs:docs://text/a.pdf?', ['docs:docs://text/a.pdf?', 'docs:docs://text/a.pdf']],
  ['team@example.com @ noon', undefined],
])('the mention in %s', (message, readings) => {
  expect(nextMention(message, 0)?.readings).toEqual(readings);
});

test.each(['a.md', 'a b.md', '.env', 'say "hi".md', 'line\nbreak', 'back\\ slash'])(
  '%j survives being written as a mention',
  (id) => {
    expect(nextMention(writeMention(id), 0).readings[0]).toBe(id);
  },
);

test.each([
  ['Read @pla', { before: 'Read ', typed: 'pla' }],
  ['Read @"a b', { before: 'Read ', typed: 'a b' }],
  ['Read @a.md now', undefined],
])('the unfinished mention in %s', (message, expected) => {
  expect(lastMention(message)).toEqual(expected);
});

test.each([
  ['docs://documents/', { kind: 'list' }],
  ['docs://status', { kind: 'status' }],
  ['docs://text/a/b.pdf', { kind: 'text', ids: ['a/b.pdf'] }],
  ['docs://documents/a%20b#c?', { kind: 'documents', ids: ['a b#c?', 'a%20b#c?'] }],
  ['docs://documents/50%.md', { kind: 'documents', ids: ['50%.md'] }],
  ['docs://documents/%C3%28', { kind: 'documents', ids: ['%C3(', '%C3%28'] }],
  ['file:///a.md', undefined],
])('the URI %s', (uri, target) => {
  expect(parseUri(uri)).toEqual(target);
});

test('a URI escapes all but unreserved characters and slashes', () => {
  expect(uriOf('text', "a b/é(1)!'*~.md")).toBe('docs://text/a%20b/%C3%A9%281%29%21%27%2A~.md');
});
