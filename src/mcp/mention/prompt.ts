import type {
  ContentBlock,
  GetPromptRequestParams,
  GetPromptResult,
  Prompt,
} from '@modelcontextprotocol/server';
import type { Library } from '../library/library.js';
import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';
import { foldForm } from '../support/unicode.js';
import { isViewableImage, readImage } from './image.js';
import { nextMention } from './mention-syntax.js';
import { refuseOversize } from './message-size.js';

const MAX_MENTIONS = 100;
const MAX_CHOICES = 10;

export const MENTION_PROMPT: Prompt = {
  name: 'mention',
  title: 'Mention documents',
  description: 'Send a message together with the text of each document it mentions.',
  arguments: [
    {
      name: 'message',
      description: 'Your message, with @id, @"id with spaces" or @file-name for each document.',
      required: true,
    },
  ],
};

export async function getPrompt(
  library: Library,
  { name, arguments: given }: GetPromptRequestParams,
  cancel: AbortSignal,
): Promise<GetPromptResult> {
  const message = given?.message;
  if (name !== MENTION_PROMPT.name || message === undefined) {
    throw new DocsError('bad-request', 'The only prompt is "mention", and it needs a "message" argument.');
  }
  const { ids, reports } = await resolveMentions(library, message);
  // Plain text rather than embedded resources, which some hosts drop.
  const blocks: ContentBlock[] = [{ type: 'text', text: message }];
  let bytes = Buffer.byteLength(JSON.stringify(blocks));
  for (const id of ids) {
    try {
      const attached = await attach(library, id, cancel);
      const added = Buffer.byteLength(JSON.stringify(attached));
      refuseOversize(bytes + added, `With ${quote(id)}, the prompt`, 'Read it in parts with read_document.');
      bytes += added;
      blocks.push(...attached);
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
      reports.add(error.message);
    }
  }
  if (reports.size > 0) blocks.push({ type: 'text', text: `Not attached:\n${[...reports].join('\n')}` });
  return { messages: blocks.map((content) => ({ role: 'user', content })) };
}

async function attach(library: Library, id: string, cancel: AbortSignal): Promise<ContentBlock[]> {
  const heading = `Document ${quote(id)}:`;
  if (isViewableImage(id)) return [{ type: 'text', text: heading }, await readImage(library, id)];
  return [{ type: 'text', text: `${heading}\n\n${(await library.text(id, cancel)).text}` }];
}

async function resolveMentions(
  library: Library,
  message: string,
): Promise<{ ids: Set<string>; reports: Set<string> }> {
  const ids = new Set<string>();
  const reports = new Set<string>();
  let mention = nextMention(message, 0);
  if (mention) await library.list();
  for (let seen = 1; mention; seen++) {
    if (seen > MAX_MENTIONS) {
      throw new DocsError(
        'bad-request',
        `The message is over the limit of ${MAX_MENTIONS} mentions. Split it.`,
      );
    }
    let name = '';
    let meant: string[] = [];
    for (name of mention.readings) {
      meant = await documentsNamed(library, name.replace(/^\.\//, ''));
      if (meant.length > 0) break;
    }
    if (meant.length === 1) ids.add(meant[0] as string);
    else if (meant.length === 0) reports.add((await library.notFound(name)).message);
    else {
      const choices = meant.slice(0, MAX_CHOICES).map(quote).join(', ');
      reports.add(`${quote(name)} is ambiguous. Mention it by its whole id, such as ${choices}.`);
    }
    mention = nextMention(message, mention.endFor(name));
  }
  return { ids, reports };
}

/** The document with this id, or else all whose path ends in it. */
async function documentsNamed(library: Library, name: string): Promise<string[]> {
  const exact = await library.find(name);
  if (exact) return [exact.id];
  const ending = foldForm(`/${name}`);
  return (await library.listKnown()).filter(({ id }) => foldForm(id).endsWith(ending)).map(({ id }) => id);
}
