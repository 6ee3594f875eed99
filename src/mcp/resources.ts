import type { ReadResourceResult } from '@modelcontextprotocol/server';
import type { Library } from '../library/library.js';
import { breathe, isSliceSpent } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';
import { fileTypeOf, isBinaryWithText } from '../text/file-types.js';
import { base64Length, refuseOversize, refuseOversizeText } from './message-size.js';
import type { RequestContext } from './service.js';
import { LIST_URI, parseUri, STATS_URI, STATUS_URI, type Target, templateOf, uriOf } from './uris.js';

type Body = { mimeType: string; text: string } | { mimeType: string; blob: string };

const MAX_URI_LENGTH = 16_384;
const READ_IN_PARTS = 'Read it in parts with the read_document tool.';

export function targetOf(uri: string): Target {
  if (uri.length > MAX_URI_LENGTH) {
    throw new DocsError(
      'bad-request',
      `The URI is over the limit of ${MAX_URI_LENGTH} characters. Use a listed one.`,
    );
  }
  const target = parseUri(uri);
  if (target) return target;
  const known = [LIST_URI, templateOf('documents'), templateOf('text'), STATS_URI].join(', ');
  throw new DocsError('not-found', `Resource ${quote(uri)} not found. Use ${known} or ${STATUS_URI}.`);
}

export async function readResource(uri: string, context: RequestContext): Promise<ReadResourceResult> {
  return { contents: [{ uri, ...(await bodyOf(targetOf(uri), context)) }] };
}

async function bodyOf(
  target: Target,
  { library, settings: { maxListed }, cancel }: RequestContext,
): Promise<Body> {
  switch (target.kind) {
    case 'documents':
      return fileBody(library, await chooseId(library, target.ids));
    case 'text': {
      const { document, mimeType, text } = await library.text(await chooseId(library, target.ids), cancel);
      refuseOversizeText(text, `The text of ${quote(document.id)}`, READ_IN_PARTS);
      return { mimeType, text };
    }
    case 'list':
      return json(LIST_URI, JSON.stringify((await library.list()).map(({ id }) => id)));
    case 'stats': {
      const documents = await library.list();
      const lengths = await library.lengths(documents, cancel);
      // Written out by hand: an object would reorder ids such as `10` and swallow `__proto__`.
      const members = documents.map(({ id }, index) => `${JSON.stringify(id)}:${lengths[index]}`);
      return json(STATS_URI, `{${members.join()}}`);
    }
    case 'status':
      return json(STATUS_URI, JSON.stringify({ ...(await library.status()), maxListed }));
  }
}

export async function chooseId(
  library: Library,
  [likeliest, other]: readonly [string, ...string[]],
): Promise<string> {
  if (other === undefined || (await library.find(likeliest))) return likeliest;
  return (await library.find(other)) ? other : likeliest;
}

async function fileBody(library: Library, wanted: string): Promise<Body> {
  const { document, bytes, mimeType, text } = await library.read(wanted);
  const { id } = document;
  if (text !== undefined) {
    refuseOversizeText(text, quote(id), READ_IN_PARTS);
    return { mimeType, text };
  }
  const hasText = isBinaryWithText(fileTypeOf(id));
  const advice = hasText
    ? `Read its text at ${uriOf('text', id)}.`
    : 'Make the file smaller, or open it directly.';
  refuseOversize(base64Length(bytes.length), quote(id), advice);
  return { mimeType, blob: bytes.toString('base64') };
}

/** Building, measuring and sending each pass over megabytes for a large folder, so others get a turn between. */
async function json(uri: string, text: string): Promise<Body> {
  if (isSliceSpent()) await breathe();
  refuseOversizeText(text, uri, 'Page through resources/list or the list_documents tool instead.');
  if (isSliceSpent()) await breathe();
  return { mimeType: 'application/json', text };
}
