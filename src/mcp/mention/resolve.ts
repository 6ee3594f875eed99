import type { Library } from '../../library/library.js';
import { parseUri } from '../../library/uris.js';
import { DocsError } from '../../support/errors.js';
import { quote } from '../../support/format.js';
import { foldForm } from '../../support/unicode.js';
import { type Mention, nextMention } from './syntax.js';

const MAX_MENTIONS = 100;
const MAX_CHOICES = 10;

export interface Mentioned {
  readonly ids: Set<string>;
  /** Why each of the other mentions names no single document. */
  readonly reports: Set<string>;
}

export async function resolveMentions(library: Library, message: string): Promise<Mentioned> {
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
    const { name, meant } = await chooseReading(library, mention);
    if (meant.length === 1) ids.add(meant[0] as string);
    else if (meant.length === 0) reports.add((await library.notFound(await idIn(library, name))).message);
    else {
      const choices = meant.slice(0, MAX_CHOICES).map(quote).join(', ');
      reports.add(`${quote(name)} is ambiguous. Mention it by its whole id, such as ${choices}.`);
    }
    mention = nextMention(message, mention.endFor(name));
  }
  return { ids, reports };
}

/** The first reading that names anything. */
async function chooseReading(
  library: Library,
  { readings, plainest }: Mention,
): Promise<{ name: string; meant: string[] }> {
  for (const name of readings) {
    const meant = await documentsNamed(library, await idIn(library, name));
    if (meant.length > 0) return { name, meant };
  }
  return { name: plainest, meant: [] };
}

/** A host's @-menu inserts a resource's URI, after the server's name and a colon. */
async function idIn(library: Library, name: string): Promise<string> {
  const target = parseUri(name.replace(/^[^:]*:(?=docs:\/\/)/, ''));
  return target && 'ids' in target ? library.choose(target.ids) : name.replace(/^\.\//, '');
}

/** The document with this id, or else all whose path ends in it. */
async function documentsNamed(library: Library, name: string): Promise<string[]> {
  const exact = await library.find(name);
  if (exact) return [exact.id];
  const ending = foldForm(`/${name}`);
  return (await library.listCached()).filter(({ id }) => foldForm(id).endsWith(ending)).map(({ id }) => id);
}
