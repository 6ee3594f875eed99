// What a failure of the index means. Of an error, only its message gets from one thread to another.
import { errorMessage } from '../../support/errors.js';

/** SQLite's words for a file that it can't make sense of, and ours for one of another format. */
const DAMAGE =
  /malformed|not a database|corruption|another format|file format|no such (table|column)|vtable constructor|constraint failed|valid JSON|in JSON/;

export function isBusy(error: unknown): boolean {
  return /database (table )?is locked|locking protocol/.test(errorMessage(error));
}

export function isDamage(error: unknown): boolean {
  return DAMAGE.test(reasonOf(error));
}

/** It is shown to clients, so it ends before the first path. */
export function reasonOf(error: unknown): string {
  return errorMessage(error)
    .replace(/(?:\n|(?<![\w@])(?:[A-Za-z]:\\|[/\\])).*/s, '')
    .replace(/[\s:'"]+$/, '');
}

export function adviceFor(error: unknown): string {
  if (isBusy(error)) return 'Resume or stop the program that holds it.';
  if (isDamage(error)) return 'Stop every other docs-mcp that serves this folder, and start again.';
  return 'Free some disk space or set XDG_CACHE_HOME to a writable folder.';
}
