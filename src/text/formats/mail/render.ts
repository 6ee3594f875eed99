import { DocsError } from '../../../support/errors.js';
import { count, formatBytes, formatNumber, MIB, oneLine } from '../../../support/format.js';
import { findHeadings } from '../../headings.js';
import { Lines } from '../../lines.js';
import { fileNameOf, readAttachment } from './attachment.js';
import type { Attachment, Mail } from './mail.js';

/** How many mails deep an attached mail is still read. */
const MAX_DEPTH = 3;
// These hold for a mail together with all the mails inside it.
const MAX_ATTACHMENTS = 50;
const MAX_BYTES = 32 * MIB;
const MAX_CHARACTERS = 4_000_000;
const ADVICE = 'Save it from a mail program to read it.';

interface Spent {
  attachments: number;
  bytes: number;
  characters: number;
}

export async function renderMail(mail: Mail): Promise<string> {
  const title = mail.subject.trim() && `# ${headingText(mail.subject)}\n\n`;
  return `${title}${await renderParts(mail, 0, { attachments: 0, bytes: 0, characters: 0 })}\n`;
}

async function renderParts(mail: Mail, depth: number, spent: Spent): Promise<string> {
  const headers = [...mail.headers, ['Subject', mail.subject]].flatMap(([name, value]) =>
    value?.trim() ? `${name}: ${oneLine(value)}` : [],
  );
  const blocks = [headers.join('\n'), underHeading(mail.body, depth + 1)];
  for (const [index, attachment] of mail.attachments.entries()) {
    const { name, mimeType = 'no name', content } = attachment;
    const size = content instanceof Uint8Array ? ` (${formatBytes(content.length)})` : '';
    blocks.push(`${'#'.repeat(depth + 2)} Attachment ${index + 1}: ${headingText(name || mimeType)}${size}`);
    blocks.push(await renderAttachment(attachment, depth, spent));
  }
  blocks.push(mail.cutNote ?? '');
  return blocks.filter(Boolean).join('\n\n');
}

async function renderAttachment(attachment: Attachment, depth: number, spent: Spent): Promise<string> {
  const { content } = attachment;
  if (!content) return leftOut('it is a link, an embedded object or damaged');
  if (/^image\/(?!svg)/.test(attachment.mimeType ?? '')) return '[A picture: open the mail to see it.]';
  const size = content instanceof Uint8Array ? content.length : 0;
  if (spent.attachments >= MAX_ATTACHMENTS)
    return leftOut(`only ${count(MAX_ATTACHMENTS, 'attachment')} are read`);
  if (spent.bytes + size > MAX_BYTES)
    return leftOut(`only ${formatBytes(MAX_BYTES)} of attachments are read`);
  spent.attachments++;
  spent.bytes += size;
  try {
    const read =
      typeof content === 'function'
        ? content
        : await readAttachment(fileNameOf(attachment), content, attachment.charset);
    if (typeof read === 'function') {
      // Its own attachments are counted in its place.
      spent.bytes -= size;
      if (depth >= MAX_DEPTH) return leftOut(`attached mails are read only ${MAX_DEPTH} deep`);
      return await renderParts(await read(), depth + 1, spent);
    }
    if (spent.characters + read.length > MAX_CHARACTERS) {
      return leftOut(`only ${formatNumber(MAX_CHARACTERS)} characters of attachments are given`);
    }
    spent.characters += read.length;
    return underHeading(read, depth + 2);
  } catch (error) {
    // One bad attachment must not cost the mail.
    return error instanceof DocsError
      ? `[Not read: this attachment ${error.message}]`
      : leftOut('its parser failed');
  }
}

function leftOut(why: string): string {
  return `[Not read: ${why}. ${ADVICE}]`;
}

/** Lowers a text's headings, so that they stay within the section that holds it. */
function underHeading(markdown: string, levels: number): string {
  let lowered = '';
  let copied = 0;
  for (const { level, source, start, bodyStart } of findHeadings(markdown, 0, new Lines(markdown))) {
    lowered += `${markdown.slice(copied, start)}${'#'.repeat(Math.min(level + levels, 6))} ${oneLine(source)}\n`;
    copied = bodyStart;
  }
  return (lowered + markdown.slice(copied)).trimEnd();
}

function headingText(text: string): string {
  return oneLine(text).replace(/[\\*`<]|\](?=\()|\b_|#$/g, '\\$&');
}
