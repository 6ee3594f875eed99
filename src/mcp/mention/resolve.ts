import type { Resolved } from '../../links/references.js';
import { badRequest, DocsError } from '../../support/errors.js';
import type { RequestContext } from '../context.js';
import { nextMention } from './syntax.js';

const MAX_MENTIONS = 100;

export interface Mentioned {
  readonly documents: Resolved[];
  /** Why each of the other mentions names no single document. */
  readonly reports: Set<string>;
}

export async function resolveMentions({ links }: RequestContext, message: string): Promise<Mentioned> {
  const documents = new Map<string, Resolved>();
  const reports = new Set<string>();
  let mention = nextMention(message, 0);
  for (let seen = 1; mention; seen++) {
    if (seen > MAX_MENTIONS)
      throw badRequest(`The message is over the limit of ${MAX_MENTIONS} mentions. Split it.`);
    let reading = mention.readings.at(-1) as string;
    try {
      const resolved = await (await links()).references.resolve(...mention.readings);
      documents.set(JSON.stringify([resolved.id, resolved.part]), resolved);
      reading = resolved.reference;
    } catch (error) {
      if (!(error instanceof DocsError)) throw error;
      reports.add(error.message);
    }
    mention = nextMention(message, mention.endFor(reading));
  }
  return { documents: [...documents.values()], reports };
}
