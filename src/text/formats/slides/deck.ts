// anydoc runs a deck's slides together, and leaves some things out. So words that stand for our own Markdown,
// and for the breaks between slides, are put into the deck before it is converted, and are replaced after.
import type { DocumentText } from '../../document-text.js';
import type { Parts } from '../archive.js';
import { damaged } from '../format.js';
import { joinPages, type Page } from '../pages.js';
import { finish } from '../word/marks.js';
import { unpackText } from '../word/package.js';

export const KIND = 'a presentation';
export const SLIDE_BREAK = 'DOCSMCPSLIDEBREAK';

export interface Slide {
  readonly isHidden: boolean;
  /** Paragraphs for the end of the slide, such as comments. */
  readonly extras: readonly string[];
}

export class Inserts {
  readonly #texts: string[] = [];

  /** The word that stands for this Markdown. */
  add(markdown: string): string {
    this.#texts.push(markdown);
    return `DOCSMCPINSERT${this.#texts.length - 1}END`;
  }

  fillIn(markdown: string): string {
    return markdown.replace(/DOCSMCPINSERT(\d+)END/g, (word, index) => this.#texts[Number(index)] ?? word);
  }
}

/** `markdown` has a break after each slide. */
export function joinSlides(markdown: string, slides: readonly Slide[], inserts: Inserts): DocumentText {
  const texts = renumberLinks(markdown).split(SLIDE_BREAK);
  if (texts.length !== slides.length + 1) throw damaged(KIND);
  const pages = slides.map((slide, index) => pageOf(texts[index] ?? '', slide, inserts));
  return joinPages('slide', pages);
}

/** anydoc counts the breaks as slides too. */
function renumberLinks(markdown: string): string {
  return markdown
    .replace(/<a id="slide-\d+"><\/a>\n*/g, '')
    .replace(/\]\(#slide-(\d+)\)/g, (_, number) => `](#slide-${(Number(number) + 1) / 2})`);
}

function pageOf(markdown: string, { isHidden, extras }: Slide, inserts: Inserts): Page {
  const [heading = '', title] = /^## (.*)\n*/m.exec(markdown) ?? [];
  const rest = markdown.replace(heading, '').replace(/^#{1,2} /gm, '### ');
  const paragraphs = [
    inserts.fillIn(labelSpeakerNotes(rest)).trim(),
    ...extras.map((extra) => extra.trim()),
  ].filter(Boolean);
  if (paragraphs.length === 0 && !title) paragraphs.push('[This slide has no text.]');
  if (isHidden) paragraphs.unshift('[This slide is hidden.]');
  return { name: title && finish(inserts.fillIn(plainTitle(title))), body: finish(paragraphs.join('\n\n')) };
}

/** Without bold and italics, since the title names the slide. */
function plainTitle(markdown: string): string {
  return markdown.replace(/\\.|\*/g, (match) => (match === '*' ? '' : match));
}

/** anydoc gives speaker notes, and nothing else, as a quotation. */
export function labelSpeakerNotes(markdown: string): string {
  return markdown.replace(/(^|\n\n)(?=> )/g, '$1Speaker notes:\n');
}

/** A chart as its title and its numbers. The first row is the header. */
export function chartMarkdown(title: string, rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|')).join(' | ')} |`;
  const [header = [], ...body] = rows;
  const table = [line(header), line(header.map(() => '---')), ...body.map(line)];
  return `[Chart${title ? `: ${title}` : ''}. Its data:]\n\n${table.join('\n')}`;
}

/** Slides spend more markup on each word than other documents do, so they get twice the limits. */
export function unpackDeck(bytes: Uint8Array): Parts {
  return unpackText(bytes, KIND, 2);
}
