import { expect, test } from 'vitest';
import { readingsOf } from '../../src/links/reference-syntax.js';
import { findSpan, sectionTest } from '../../src/text/find-span.js';
import { outlineOf } from '../../src/text/outline.js';

const TEXT = [
  '# Top',
  '## Getting started',
  '### Deep',
  '## 1.11.0',
  '## 1.1.10',
  '## v21',
  '## Example',
  '## Example1',
  '## Example\nagain',
  '## L2',
  '## Q&A — why?',
  '<h2 align="center">In <b>HTML</b></h2>',
  '- ## In a list',
  '```html\n<input name="email">\n<h2>Sample</h2>\n```',
].join('\n\n');
const outline = () => outlineOf('a.md', TEXT);

test.each([
  ['a#getting-started', '## Getting started'],
  ['a#1-1-10', '## 1.1.10'],
  ['a#example-1', '## Example\nagain'],
  ['a#example_1', '## Example\nagain'],
  ['a#example1', '## Example1'],
  ['a#qa--why', '## Q&A — why?'],
  ['a#q-a-why', '## Q&A — why?'],
  ['[[a#Top#Deep]]', '### Deep'],
  ['[[a#L2]]', '## L2'],
  ['a#in-html', '<h2 align'],
  ['a#in-a-list', '- ## In a list'],
])('%s starts at %j', (reference, expected) => {
  const { part } = readingsOf(reference).find(({ name }) => name === 'a');
  const { start } = findSpan(part, { text: TEXT }, outline);
  expect(TEXT.slice(start, start + expected.length)).toBe(expected);
  expect(sectionTest(TEXT, outline)(part.section)).toBe(true);
});

test.each(['gettingstarted', 'v2-1', 'email', 'sample', 'example-2', 'v21 > Deep'])(
  '#%s leads nowhere',
  (fragment) => {
    expect(sectionTest(TEXT, outline)(fragment)).toBe(false);
  },
);
