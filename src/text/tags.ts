import { foldLoosely } from '../support/unicode.js';
import { isMarkdownFile } from './file-types.js';
import type { FrontMatter } from './front-matter.js';
import { proseOf } from './prose.js';

// The look behind follows the #, so that it is tried only there.
const INLINE_TAG = /#(?<!\S#)([\p{L}\p{N}\p{M}\p{Extended_Pictographic}_/-]+)/gu;

/** The tags of the front matter and, in Markdown, the `#tags` of the prose, as `foldTag` spells them. */
export function tagsOf(id: string, text: string, frontMatter: FrontMatter): string[] {
  const mayHaveInline = isMarkdownFile(id) && text.search(INLINE_TAG) >= 0;
  const found = mayHaveInline ? [...proseOf(text, frontMatter.end).matchAll(INLINE_TAG)] : [];
  // `#123` is an issue's number.
  const inline = found
    .map(([, tag = '']) => tag.replace(/\/+$/, ''))
    .filter((tag) => /[^\p{N}/-]/u.test(tag));
  return [...new Set([...frontMatter.tags, ...inline].map(foldTag))];
}

export function foldTag(tag: string): string {
  return foldLoosely(tag.trim()).replace(/^#/, '');
}

/** A tag covers those nested under it: `food` covers `food/bread`. */
export function hasTag(tags: readonly string[], folded: string): boolean {
  return tags.some((tag) => tag === folded || tag.startsWith(`${folded}/`));
}
