import { expect, test } from 'vitest';
import { linksIn } from '../../src/links/extract.js';
import { Names } from '../../src/links/names.js';
import { resolveLink } from '../../src/links/resolve-link.js';
import { readFrontMatter } from '../../src/text/front-matter.js';
import { tagsOf } from '../../src/text/tags.js';

test.each([
  ['[a](b.md) ![c](<d e.png> "title") [f](g(1).md#h)', ['b.md', 'd e.png', 'g(1).md#h']],
  ['[![badge](a.svg)](b.md)', ['a.svg', 'b.md']],
  ['[[A]] ![[B#C|label]] | [[D\\|x]] |', ['A', 'B#C', 'D']],
  ['[a][ref]\n\n[ref]: b.md "title"\n[^1]: c.md', ['b.md']],
  ['<a class="x" href="a.md">a</a> <img src=\'b.png\'>', ['a.md', 'b.png']],
  ['[a](https://example.com) [b](mailto:a@example.com) [c](//example.com) [d]({{ site.url }}/x)', []],
  ['`[a](b.md)` ``[[c]] ` d`` \\[e](f.md) <!-- [g](h.md) --> a[i](x, y)', []],
  ['```md\n[a](b.md)\n~~~\n```\n[c](d.md)', ['d.md']],
  ['Text\n\n    [a](b.md)\n\n- item\n\n    [c](d.md)\n\n    ```\n    [[e]]\n    ```', ['d.md']],
  ['> ```\n> [a](b.md)\n> ```\n> [c\n> d](e.md)', ['e.md']],
  ['A lone ` tick\n\n[a](b.md) and ` another', ['b.md']],
  ['- press `\n- see [[A]]\n- run `ls`\n\n| ` | [[B]] |\n| ` | |', ['A', 'B']],
  ['> ```\n> [[A]]\n\nAfter [[B]]\n\n```\n> [[C]]\n[[D]]\n```', ['B']],
  ['=== "Linux"\n\n    [a](b.md)', ['b.md']],
  ['[[1]][ref] [[A]][[B]]\n\n[ref]:\n  c.md', ['A', 'B', 'c.md']],
  ['<img data-src="a.png" src="b.png"> <img src=c.png> <img src={logo}>', ['b.png', 'c.png']],
  ['---\nup: "[[Parent]]"\nx: "[a](b.md)"\n---\n', ['Parent']],
])('the links in %j', (text, targets) => {
  expect(linksIn(text, readFrontMatter(text).end).map(({ target }) => target)).toEqual(targets);
});

test.each([
  ['#Baking and #food/bread, #café.', ['baking', 'food/bread', 'cafe']],
  ['# Heading\n## Two\nissue #123, a#b, [x](#top), `#code`, #2026-01\n\n```\n#include\n```', []],
  ['---\ntags: [A]\n#comment\n---\n#a #y2026', ['a', 'y2026']],
])('the tags in %j', (text, tags) => {
  expect(tagsOf('a.md', text, readFrontMatter(text))).toEqual(tags);
});

const IDS = [
  'Meeting.html',
  'README.md',
  'docs/api/index.md',
  'docs/guide/My Page.md',
  'docs/guide/setup.md',
  'docs/guide/v1.2.mdx',
  'img/a.png',
  'notes/Meeting.md',
  'notes/e\u0301.md',
  'notes/plans.md',
  'notes/setup.md',
  'plans/README.md',
  'static/logo.svg',
];

test.each([
  ['[x](My%20Page.md?raw=1#a)', 'docs/guide/My Page.md'],
  ['[x](..\\api\\index.md)', 'docs/api/index.md'],
  ['[x](./v1.2)', 'docs/guide/v1.2.mdx'],
  ['[x](../api/)', 'docs/api/index.md'],
  ['[x](../..)', 'README.md'],
  ['[x](/docs/guide/setup.html)', 'docs/guide/setup.md'],
  ['[x](/guide/setup#install)', 'docs/guide/setup.md'],
  ['[x](../v1.2.mdx)', 'nowhere'],
  ['[x](../../api/)', 'docs/api/index.md'],
  ['[x](/logo.svg)', 'static/logo.svg'],
  ['[x](../../notes/é.md)', 'notes/e\u0301.md'],
  ['[x](#here)', 'docs/guide/setup.md'],
  ['[x](../../img)', 'folder'],
  ['[x](../../../src/a.ts)', 'outside'],
  ['[x](a.png)', 'nowhere'],
  ['[x](SETUP.md)', 'nowhere'],
  ['[[my page#A]]', 'docs/guide/My Page.md'],
  ['[[Setup]]', 'docs/guide/setup.md'],
  ['[[notes/setup]]', 'notes/setup.md'],
  ['![[a.png]]', 'img/a.png'],
  ['[[plans]]', 'notes/plans.md'],
  ['[[Meeting]]', 'notes/Meeting.md'],
  ['[[docs/api]]', 'docs/api/index.md'],
  ['[x](../v1.2/)', 'docs/guide/v1.2.mdx'],
  ['[[img]]', 'nowhere'],
])('from docs/guide/setup.md, %s leads to %s', async (text, expected) => {
  const site = { names: await Names.of(IDS.map((id) => ({ id }))), roots: [], withAlias: () => [] };
  const { id, kind } = resolveLink(site, 'docs/guide/setup.md', linksIn(text, 0)[0]);
  expect(id ?? kind).toBe(expected);
});
