/** What the file system says about one version of a file. */
export interface FileVersion {
  readonly size: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;
  readonly ino: number;
}

/** One version of a visible file. An edit makes a new object, so caches can use it as their key. */
export interface Document extends FileVersion {
  readonly id: string;
}

export interface ChangeSet {
  readonly added: Document[];
  readonly modified: Document[];
  readonly removed: Document[];
}

export function toDocument(id: string, { size, mtimeMs, ctimeMs, ino }: FileVersion): Document {
  return { id, size, mtimeMs, ctimeMs, ino };
}

/** The change time and inode reveal edits that keep the size and the date, as `cp -p` does. */
export function isSameVersion(a: FileVersion, b: FileVersion): boolean {
  return a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs && a.ino === b.ino;
}

export function versionKey({ size, mtimeMs, ctimeMs, ino }: FileVersion): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}

export function changedDocuments({ added, modified, removed }: ChangeSet): Document[] {
  return [...removed, ...added, ...modified];
}
