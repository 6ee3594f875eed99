import { DocsError } from '../support/errors.js';
import { quote } from '../support/format.js';

const LFS_POINTER_START = 'version https://git-lfs.github.com/spec/';

/** A clone made without Git LFS has these small texts in place of its pictures and PDFs. */
export function refuseLfsPointer(id: string, bytes: Buffer): void {
  if (bytes.toString('latin1', 0, LFS_POINTER_START.length) !== LFS_POINTER_START) return;
  throw new DocsError(
    'damaged',
    `${quote(id)} is a Git LFS pointer, not the file itself. Run "git lfs pull" in its repository.`,
  );
}
