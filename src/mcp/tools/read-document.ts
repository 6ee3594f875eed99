import { createHash } from 'node:crypto';
import type { ContentBlock } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { lazy } from '../../support/async.js';
import { DocsError } from '../../support/errors.js';
import { characterBoundary, count } from '../../support/format.js';
import { describeOutline } from '../../text/describe-outline.js';
import type { DocumentText } from '../../text/document-text.js';
import { findSpan, type Span } from '../../text/find-span.js';
import { isViewableImage } from '../../text/images.js';
import { type Outline, outlineOf } from '../../text/outline.js';
import type { RequestContext } from '../context.js';
import { decodeCursor, encodeCursor, invalidCursor } from '../cursor.js';
import { readImage } from '../image.js';
import { readText } from '../read-text.js';
import { cursorArgument, fitsResult, type ToolDefinition, textBlock } from './tool.js';

const position = z.coerce.number().int().min(1).optional();

const INPUT = z.strictObject({
  doc_id: z.string().describe('The path, as listed or found'),
  section: z.string().optional().describe("A heading's text or slug; subsections are included"),
  page: position.describe('A page of a PDF'),
  start_line: position.describe('From 1'),
  end_line: position.describe('Inclusive'),
  cursor: cursorArgument,
});

export const READ_DOCUMENT: ToolDefinition<typeof INPUT> = {
  name: 'read_document',
  title: 'Read a document',
  description:
    'Read a document as text (PDF and Office too) or view an image. A long one comes as its beginning, an outline and a cursor. Give a section, a page or lines to read only that.',
  input: INPUT,
  run: readDocument,
};

/** The first block is always the document's own text, untouched, so that parts rejoin exactly. */
async function readDocument(input: z.infer<typeof INPUT>, context: RequestContext): Promise<ContentBlock[]> {
  const { library, settings } = context;
  if (isViewableImage(input.doc_id)) return [await readImage(library, input.doc_id)];
  const readable = await readText(input.doc_id, context);
  const { text, document } = readable;
  const outline = lazy(() => outlineOf(document.id, text));
  const part = {
    section: input.section,
    page: input.page,
    firstLine: input.start_line,
    lastLine: input.end_line,
  };
  const span = input.cursor ? resume(input.cursor, text) : findSpan(part, readable, outline);
  if (text === '') return [textBlock('[The document is empty.]')];
  const whole = text.slice(span.start, span.end);
  if (fitsResult(whole, settings)) {
    const note = input.end_line && !input.cursor ? subsectionsNote(outline(), span) : '';
    const hasRoom = note !== '' && fitsResult(`${whole}\n${note}`, settings);
    return hasRoom ? [textBlock(whole), textBlock(note)] : [textBlock(whole)];
  }

  const overview = input.cursor
    ? ''
    : overviewOf(readable, outline(), span, Math.floor(settings.maxChars / 3));
  const fingerprint = fingerprintOf(text);
  const noteFor = (start: number, cut: number): string => {
    const { lines } = outline();
    const cursor = encodeCursor([cut, span.end, fingerprint]);
    return `\n[Lines ${lines.covering(start, cut).join('-')} of ${lines.count}. For more, call read_document with cursor: ${cursor}]${overview}`;
  };
  // Numbers are longest at the end, so that note bounds the real one. Hosts join blocks with a line break or two.
  const longestNote = `\n\n${noteFor(span.end - 1, span.end)}`;
  let room = Math.min(whole.length, settings.maxChars - longestNote.length);
  while (!fitsResult(whole.slice(0, room) + longestNote, settings)) room = Math.floor(0.9 * room);
  const cut = cutBefore(text, span.start, span.start + room);
  return [textBlock(text.slice(span.start, cut)), textBlock(noteFor(span.start, cut))];
}

/** A search hit's lines stop where the section's first subsection starts. */
function subsectionsNote({ headings, lines }: Outline, { start, end }: Span): string {
  const last = headings.findLast((heading) => heading.start < end);
  const goesOn = last && last.start >= start && last.end > end && headings.some((next) => next.start === end);
  return goesOn ? `\n[Its subsections follow, in lines ${lines.covering(end, last.end).join('-')}.]` : '';
}

function resume(cursor: string, text: string): Span {
  const [start, end, fingerprint] = decodeCursor(cursor, ['number', 'number', 'string']);
  if (fingerprint !== fingerprintOf(text)) {
    throw new DocsError(
      'bad-request',
      'The document has changed since this cursor was made. Call read_document again without the cursor.',
    );
  }
  if (!(Number.isInteger(start) && start >= 0 && start < end && end <= text.length)) throw invalidCursor();
  return { start, end };
}

/** Of the text, not the file's version, so that it holds on another replica and after a mere touch. */
function fingerprintOf(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, 8);
}

function overviewOf({ pageStarts }: DocumentText, outline: Outline, span: Span, budget: number): string {
  const { headings, lines, frontMatter } = outline;
  const facts = [
    frontMatter.title && `\nTitle: ${outline.title}`,
    frontMatter.tags.length > 0 && `\nTags: ${frontMatter.tags.join(', ')}`,
    pageStarts && `\n${count(pageStarts.length, 'page')}: pass page to read one.`,
  ]
    .filter((fact) => fact && fact.length < budget / 4)
    .join('');
  const intro = '\nOutline (pass section, or start_line and end_line):\n';
  const inside = headings.filter(({ start }) => start >= span.start && start < span.end);
  const described = describeOutline(inside, lines, budget - facts.length - intro.length);
  return facts + (described && intro + described);
}

/** At the end of a line, unless that would waste half of the room. */
function cutBefore(text: string, start: number, limit: number): number {
  const afterLine = start + text.slice(start, limit).lastIndexOf('\n') + 1;
  return afterLine > (start + limit) / 2 ? afterLine : characterBoundary(text, limit);
}
