import { closeSync, open, read } from 'node:fs';
import { promisify } from 'node:util';
import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';
import { type Document, isSameVersion, toDocument } from './document.js';
import { checkOpened, type FileAddress, openFlags, throwUnlessGone } from './open-file.js';
import { type Priority, ReadLanes, ReadTimeout } from './read-lanes.js';

const READ_TIMEOUT_MS = 10_000;
const EXIT_WAIT_MS = 150;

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
  known: Document,
  address: FileAddress,
  priority: Priority,
): Promise<FileContent | undefined> {
  try {
    return await lanes.run(address.path, priority, () => readChecked(known, address));
  } catch (error) {
    if (!(error instanceof ReadTimeout)) return throwUnlessGone(error, known.id);
    throw new DocsError(
      'timeout',
      `Reading ${quote(known.id)} did not finish in ${READ_TIMEOUT_MS / 1000} s. If it is in cloud storage, make it available offline and try again.`,
    );
  }
}

async function readChecked(known: Document, address: FileAddress): Promise<FileContent | undefined> {
  const descriptor = await openFile(address.path, openFlags(address));
  try {
    const stats = checkOpened(descriptor, address);
    if (!stats) return undefined;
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
