import { finishesWithin } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';
import type { DocumentSet } from './document-set.js';
import { nearMatches } from './fuzzy-ids.js';
import { describeMissing } from './status.js';

/** How long it waits for the first scan, to have something to suggest. */
const SUGGESTION_WAIT_MS = 2000;

/** The same answer for a hidden document as for a missing one. */
export async function notFound(documents: DocumentSet, id: string): Promise<DocsError> {
  await finishesWithin(documents.catchUp(), SUGGESTION_WAIT_MS);
  const missing = documents.folders.find(({ root, isMissing }) => isMissing && id.startsWith(root.prefix));
  if (missing) {
    return new DocsError('not-found', `Document ${quote(id)} not found. ${describeMissing([missing])}`);
  }
  const near = await documents.stillServed(await nearMatches(documents.all, id));
  const others = near.filter((other) => other !== id);
  const advice =
    others.length > 0
      ? `Did you mean ${others.map(quote).join(', ')}?`
      : 'List the documents to see their ids.';
  return new DocsError('not-found', `Document ${quote(id)} not found. ${advice}`);
}
