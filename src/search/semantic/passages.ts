// Cuts documents into the passages that the model reads. It runs in a worker thread.
import { hash } from 'node:crypto';
import type { Entry, Update } from '../../library/feed/update.js';
import { clip } from '../../support/format.js';
import { fingerprintOf } from '../../text/fingerprint.js';
import { tagsOf } from '../../text/tags.js';
import { type Section, splitDocument } from '../keyword/sections.js';
import { searchable } from '../markup.js';
import type { Passage, SplitUpdate } from './messages.js';

/** About 200 tokens of English. Small models were trained on texts of that length. */
const MAX_PASSAGE = 900;
const MAX_TRAIL = 200;
/** A line, or a piece of a long one, which ends at a space where it has any. */
const PIECE = /\S[^\r\n]{0,300}(?!\S)|\S{1,300}/gu;
const FENCE = /^[ \t>]*(```|~~~)[^`\r\n]*$/gm;
/** Link targets, tags and addresses, and then the marks of tables, headings and rules. */
const MARKUP = /\]\([^)\s]*\)|<\/?[a-z!][^<>]*>|https?:\/\/\S+|[|[\]>]|(?<!\w)#+|[-=:]{3,}/gi;

interface Piece {
  readonly offset: number;
  readonly text: string;
}

/** A passage that is being filled. A hit shows the section that gave it the most text. */
interface Draft {
  readonly first: Section;
  text: string;
  offset: number;
  longestShare: number;
}

export default function split(updates: readonly Update[]): SplitUpdate[] {
  return updates.map(({ id, entry }) => (entry ? { id, entry: splitEntry(id, entry) } : { id }));
}

function splitEntry(id: string, entry: Entry): NonNullable<SplitUpdate['entry']> {
  const { content = { text: '' }, isConverted = false } = entry;
  const { frontMatter, sections } = splitDocument(id, content, isConverted);
  return {
    version: entry.isPostponed ? '' : entry.version,
    fingerprint: fingerprintOf(content.text),
    tags: tagsOf(id, content.text, frontMatter),
    passages: draftsOf(id, withoutCodeBlocks(content.text), sections).map(finish),
  };
}

/** Short sections of one page share a passage, and a long one gives several. */
function draftsOf(id: string, text: string, sections: readonly Section[]): Draft[] {
  const drafts: Draft[] = [];
  for (const section of sections) {
    const pieces = piecesOf(id, text, section);
    const [firstPiece] = pieces;
    if (!firstPiece) continue;
    const whole = pieces.map((piece) => piece.text).join(' ');
    const last = drafts.at(-1);
    const isSamePage = last?.first.location.page === section.location.page;
    if (!last || !isSamePage || last.text.length + whole.length > MAX_PASSAGE) {
      drafts.push(...draftsOfSection(section, pieces));
      continue;
    }
    last.text += ` ${whole}`;
    if (whole.length > last.longestShare) last.offset = firstPiece.offset;
    last.longestShare = Math.max(last.longestShare, whole.length);
  }
  return drafts;
}

function draftsOfSection(section: Section, pieces: readonly Piece[]): Draft[] {
  const drafts: Draft[] = [];
  for (const { offset, text } of pieces) {
    const last = drafts.at(-1);
    if (last && last.text.length + text.length <= MAX_PASSAGE) {
      last.text += ` ${text}`;
      last.longestShare = last.text.length;
    } else drafts.push({ first: section, text, offset, longestShare: text.length });
  }
  return drafts;
}

function piecesOf(id: string, text: string, { location: { bodyStart, end } }: Section): Piece[] {
  const pieces = [...text.slice(bodyStart, end).matchAll(PIECE)].map(({ 0: written, index }) => {
    const plain = searchable(id, written)
      .replace(MARKUP, ' ')
      .replace(/[\\`*]/g, '');
    return { offset: bodyStart + index, text: plain.replace(/\s+/g, ' ').trim() };
  });
  return pieces.filter((piece) => piece.text !== '');
}

/** It holds no file name, so that a rename or a copy costs nothing. */
function finish({ first, text, offset }: Draft): Passage {
  const trail = clip(first.location.trail.join(' > '), MAX_TRAIL);
  const whole = trail === '' ? text : `${trail}. ${text}`;
  return { offset, text: whole, hash: hash('sha1', whole, 'base64url').slice(0, 16) };
}

/** The model makes little of code, and its words are found by keyword. Spaces take its place, so offsets hold. */
function withoutCodeBlocks(text: string): string {
  let prose = '';
  let opening: RegExpExecArray | undefined;
  for (const fence of text.matchAll(FENCE)) {
    if (!opening) opening = fence;
    else if (fence[1] === opening[1]) {
      prose +=
        text.slice(prose.length, opening.index) + ' '.repeat(fence.index + fence[0].length - opening.index);
      opening = undefined;
    }
  }
  return prose + text.slice(prose.length);
}
