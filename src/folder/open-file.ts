// The checks that every read of a document goes through.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { dirname } from 'node:path';
import { DocsError, errorCode, isMissing } from '../support/errors.js';
import { formatBytes, MIB, quote } from '../support/format.js';
import { judgeLinkTarget } from './visibility.js';

const MAX_FILE_BYTES = 64 * MIB;
const HAS_PROC = process.platform === 'linux' && existsSync('/proc/self/fd');

/** Where the catalog says a document is. Plain data, so that it can be handed to a worker thread. */
export interface FileAddress {
  readonly id: string;
  readonly path: string;
  /** The served folder, with links resolved. */
  readonly rootPath: string;
  readonly followLinks: boolean;
}

export function openFlags({ followLinks }: FileAddress): number {
  // Without O_NONBLOCK, opening a FIFO that took the file's place would wait for a writer.
  return constants.O_RDONLY | constants.O_NONBLOCK | (followLinks ? 0 : constants.O_NOFOLLOW);
}

/** Nothing when what was opened is not the served file. */
export function checkOpened(descriptor: number, address: FileAddress): Stats | undefined {
  const stats = fstatSync(descriptor);
  if (!stats.isFile() || !isWhereItBelongs(address, openedPath(descriptor, address.path))) return undefined;
  if (stats.size <= MAX_FILE_BYTES) return stats;
  throw new DocsError(
    'too-large',
    `${quote(address.id)} is too large: ${formatBytes(stats.size)}, over the ${formatBytes(MAX_FILE_BYTES)} limit for a file. Split it, or leave it out with --exclude.`,
  );
}

/** Returns when the file has merely gone. Else it throws, without the system's message: that holds a path. */
export function throwUnlessGone(error: unknown, id: string): undefined {
  if (error instanceof DocsError) throw error;
  if (isMissing(error) || errorCode(error) === 'ENXIO') return undefined;
  throw new DocsError(
    'unreadable',
    `${quote(id)} can't be read (${errorCode(error)}). Check that the server's user may read it, and that no other program has it locked.`,
  );
}

/** For worker threads, which may block. Nothing when the file has gone. */
export function readFileBlocking(address: FileAddress): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(address.path, openFlags(address));
    const stats = checkOpened(descriptor, address);
    if (!stats) return undefined;
    const bytes = Buffer.allocUnsafe(stats.size);
    let filled = 0;
    while (filled < bytes.length) {
      const bytesRead = readSync(descriptor, bytes, filled, bytes.length - filled, filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } catch (error) {
    return throwUnlessGone(error, address.id);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Linux says which file a descriptor really holds, so replacing the path with a link can't mislead us. */
function openedPath(descriptor: number, path: string): string {
  if (!HAS_PROC) return realpathSync.native(path);
  return readlinkSync(`/proc/self/fd/${descriptor}`).replace(/ \(deleted\)$/, '');
}

function isWhereItBelongs({ path, rootPath, followLinks }: FileAddress, opened: string): boolean {
  // Volumes that ignore case may report another spelling than the one we asked for.
  if (opened === path || opened.toLowerCase() === path.toLowerCase()) return true;
  if (followLinks) return !judgeLinkTarget(rootPath, opened);
  // Where O_NOFOLLOW works, another name in the same directory means a rename during the read, not a link.
  return HAS_PROC && dirname(opened).toLowerCase() === dirname(path).toLowerCase();
}
