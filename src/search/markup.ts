const RELATIVE_TARGET = /\]\((?:[\w./%~-]{1,200}\.(?:mdx?|html?))?(?:#[\w%.-]{1,200})?\)/g;
const ANCHOR = /<a (?:name|id)=[^>]{1,200}><\/a>/g;

/**
 * Drops the targets of links between pages, and empty anchors. They repeat other documents' names,
 * which would rank a "See also" list above those documents, and they would fill a snippet.
 */
export function withoutLinkTargets(markdown: string): string {
  return markdown.replace(RELATIVE_TARGET, ']').replace(ANCHOR, '');
}
