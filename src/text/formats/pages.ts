import { oneLine } from '../../support/format.js';
import type { DocumentText, PageKind } from '../document-text.js';

export interface Page {
  readonly body: string;
  /** A slide's title or a sheet's name. */
  readonly name?: string | undefined;
}

/** One text of numbered pages. Slides and sheets get a heading, so that outlines and search hits name them. */
export function joinPages(pageKind: PageKind, pages: readonly Page[]): DocumentText {
  const pageStarts: number[] = [];
  let text = '';
  for (const [index, { body, name }] of pages.entries()) {
    pageStarts.push(text.length);
    text += `${pageHeading(pageKind, index + 1, name)}\n\n${body}\n\n`;
  }
  return { text, pageStarts, pageKind };
}

function pageHeading(kind: PageKind, number: number, name?: string): string {
  if (kind === 'page') return `<!-- page ${number} -->`;
  const title = oneLine(name ?? '');
  return `## ${kind === 'slide' ? 'Slide' : 'Sheet'} ${number}${title ? `: ${title}` : ''}`;
}
