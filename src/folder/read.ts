import { closeSync, constants, existsSync, fstatSync, open, read, readlinkSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { DocsError, errorCode, isMissing } from '../support/errors.js';
import { formatBytes, MIB, quote } from '../support/format.js';
import type { Located } from './catalog.js';
import { type Document, isSameVersion, toDocument } from './document.js';
import { type Priority, ReadLanes, ReadTimeout } from './read-lanes.js';
import { judgeLinkTarget } from './visibility.js';

const MAX_FILE_BYTES = 64 * MIB;
const READ_TIMEOUT_MS = 10_000;
const EXIT_WAIT_MS = 150;
const HAS_PROC = process.platform === 'linux' && existsSync('/proc/self/fd');

const openFile = promisify(open);
const readInto = promisify(read);
// The thread pool belongs to the process, so all folders share the lanes.
const lanes = new ReadLanes(READ_TIMEOUT_MS);

export interface FileContent {
  /** The version that was read, which may be newer than the catalog's. */
  readonly document: Document;
  readonly bytes: Buffer;
}

/** Whether a read is still stuck after a short wait. It holds a file-system thread, which Node waits for at exit. */
export async function hasStuckReads(): Promise<boolean> {
  return !(await lanes.returnWithin(EXIT_WAIT_MS));
}

/** Resolves to nothing when the file has gone, or has become something that is not served. */
export async function readDocument(
  located: Located,
  followLinks: boolean,
  priority: Priority,
): Promise<FileContent | undefined> {
  const path = located.directory.pathOf(located.name);
  try {
    return await lanes.run(path, priority, () => readChecked(located, path, followLinks));
  } catch (error) {
    if (isMissing(error) || errorCode(error) === 'ENXIO') return undefined;
    throw explain(error, located.document.id);
  }
}

async function readChecked(
  located: Located,
  path: string,
  followLinks: boolean,
): Promise<FileContent | undefined> {
  // Without O_NONBLOCK, opening a FIFO that took the file's place would wait for a writer.
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | (followLinks ? 0 : constants.O_NOFOLLOW);
  const descriptor = await openFile(path, flags);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || !isWhereItBelongs(located, openedPath(descriptor, path), followLinks))
      return undefined;
    const known = located.document;
    if (stats.size > MAX_FILE_BYTES) {
      throw new DocsError(
        'too-large',
        `${quote(known.id)} is too large: ${formatBytes(stats.size)}, over the ${formatBytes(MAX_FILE_BYTES)} limit for a file. Split it, or leave it out with --exclude.`,
      );
    }
    const bytes = Buffer.allocUnsafeSlow(stats.size);
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await readInto(descriptor, bytes, filled, bytes.length - filled, filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    const document = isSameVersion(known, stats) ? known : toDocument(known.id, stats);
    return { document, bytes: bytes.subarray(0, filled) };
  } finally {
    closeSync(descriptor);
  }
}

/** Linux says which file a descriptor really holds, so replacing the path with a link can't mislead us. */
function openedPath(descriptor: number, path: string): string {
  if (!HAS_PROC) return realpathSync.native(path);
  return readlinkSync(`/proc/self/fd/${descriptor}`).replace(/ \(deleted\)$/, '');
}

function isWhereItBelongs({ directory, name }: Located, opened: string, followLinks: boolean): boolean {
  // Volumes that ignore case may report another spelling than the one we asked for.
  if (dirname(opened).toLowerCase() === directory.path.toLowerCase()) {
    // Where O_NOFOLLOW works, another name here means a rename during the read, not a link.
    if (HAS_PROC && !followLinks) return true;
    if (opened.toLowerCase() === directory.pathOf(name).toLowerCase()) return true;
  }
  return followLinks && !judgeLinkTarget(directory.root, opened);
}

/** System errors carry absolute paths, which must not reach a client. */
function explain(error: unknown, id: string): DocsError {
  if (error instanceof DocsError) return error;
  if (error instanceof ReadTimeout) {
    return new DocsError(
      'timeout',
      `Reading ${quote(id)} did not finish in ${READ_TIMEOUT_MS / 1000} s. If it is in cloud storage, make it available offline and try again.`,
    );
  }
  return new DocsError(
    'unreadable',
    `${quote(id)} can't be read (${errorCode(error)}). Check that the server's user may read it, and that no other program has it locked.`,
  );
}
