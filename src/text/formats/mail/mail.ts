/** A mail, whichever format it was saved in. */
export interface Mail {
  readonly subject: string;
  /** Decoded, in the order shown. Empty values are left out. */
  readonly headers: ReadonlyArray<readonly [name: string, value: string | undefined]>;
  /** Markdown. */
  readonly body: string;
  readonly attachments: readonly Attachment[];
  /** Ends the text of a mail whose file is cut short. */
  readonly cutNote?: string;
}

export interface Attachment {
  readonly name: string | undefined;
  readonly mimeType: string | undefined;
  /** As its part of the mail declares it. */
  readonly charset?: string | undefined;
  /** Outlook keeps an attached mail as a mail, and nothing of a linked file. */
  readonly content: Uint8Array | (() => Promise<Mail>) | undefined;
}

export function mailbox(name: string | undefined, address: string | undefined): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address || '';
}

/** The plain body, or else the HTML one. */
export async function bodyOf(plain: string | undefined, html: string | undefined): Promise<string> {
  if (plain?.trim()) return withoutBlockSyntax(plain.replace(/\r\n?/g, '\n').trimEnd());
  if (!html) return '';
  const { readHtml } = await import('../html/markdown.js');
  return readHtml(html).markdown;
}

/** In plain text, these lines start no heading, code block or comment. */
function withoutBlockSyntax(text: string): string {
  const escaped = text.replace(/^( {0,3})(?=#{1,6}\s|```|~~~|<(?:[!?]|pre|script|style))/gm, '$1\\');
  // A rule right under a line, as before a signature, would make that line a heading.
  return escaped.replace(/(?<!\n)\n(?= {0,3}[-=]+ *$)/gm, '\n\n');
}
