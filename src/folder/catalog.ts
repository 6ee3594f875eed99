import { EventEmitter } from 'node:events';
import { Limiter, shouldYield, yieldToEventLoop } from '../support/async.js';
import { logBug } from '../support/log.js';
import { foldForm } from '../support/unicode.js';
import { Directory, isDocument, type SkipReason } from './directory.js';
import type { ChangeSet, Document } from './document.js';
import { LookQueue } from './look-queue.js';
import { Reconciler } from './reconcile.js';
import type { Root } from './roots.js';
import type { Visibility } from './visibility.js';

/** A document and its directory. Reading needs one, and only the catalog makes them: so nothing else can be opened. */
export interface Located {
  readonly document: Document;
  readonly directory: Directory;
  readonly name: string;
}

export interface Skipped {
  readonly path: string;
  readonly reason: SkipReason;
}

interface CatalogEvents {
  change: [ChangeSet];
  appeared: [Directory];
  vanished: [Directory];
}

/** The visible files of one folder, and the queue of directories that need another look. */
export class Catalog extends EventEmitter<CatalogEvents> {
  readonly top = new Directory();
  readonly directories = new Set<Directory>([this.top]);
  readonly #reconciler: Reconciler;
  readonly #queue = new LookQueue();
  // Held for one directory at a time, so that look-ups and edits need not wait for a whole scan.
  readonly #lock = new Limiter(1);
  #draining: Promise<void> | undefined;
  #isClosed = false;

  constructor(root: Root, visibility: Visibility) {
    super();
    this.#reconciler = new Reconciler(root, visibility, {
      appeared: (directory) => {
        this.directories.add(directory);
        this.emit('appeared', directory);
      },
      vanished: (directory) => {
        if (directory !== this.top) this.directories.delete(directory);
        this.emit('vanished', directory);
      },
      needsReading: (directory) => this.queue(directory),
      needsLook: (directory, name) => this.queue(directory, [name]),
    });
  }

  /** Notes that a directory, or some names in it, may have changed. `drain` does the work. */
  queue(directory: Directory, names?: Iterable<string>): void {
    this.#queue.add(directory, names);
  }

  scan(): Promise<void> {
    for (const directory of this.directories) this.queue(directory);
    return this.drain();
  }

  /**
   * Reads every directory again as a precaution, parents first. Nothing is known to have changed, so this
   * stays out of the queue that requests wait for, and gives way to it.
   */
  async recheck(): Promise<void> {
    for (const directory of Array.from(this.directories)) {
      await this.drain();
      if (this.#isClosed) return;
      await this.#lock.run(() => this.#reconcile(directory)).catch(logBug);
    }
    await this.drain();
  }

  /** Resolves when nothing is queued any more. */
  drain(): Promise<void> {
    if (!this.#draining && this.#next()) this.#draining = this.#work();
    return this.#draining ?? Promise.resolve();
  }

  /** What the last look found at `path`. It may have been hidden since: only `find` says it is served. */
  #onRecord(path: string): Located | undefined {
    const names = path.split('/');
    const name = names.pop() as string;
    let directory = this.top;
    for (const step of names) {
      const entry = directory.entries.get(step);
      if (!(entry instanceof Directory)) return undefined;
      directory = entry;
    }
    const document = directory.entries.get(name);
    return isDocument(document) ? { document, directory, name } : undefined;
  }

  /** The document at `path`, or the only one whose path differs from it in Unicode form alone. */
  async find(path: string): Promise<Located | undefined> {
    const known = this.#onRecord(path);
    if (known && this.#isCurrent(known.directory)) return known;
    const { exact, alike } = await this.#findOnDisk(this.top, path.split('/'));
    void this.drain();
    return exact ?? (alike.length === 1 ? alike[0] : undefined);
  }

  /** Like `find` for paths that were listed, but the ignore files of a directory are looked at once for all in it. */
  async findAll(paths: readonly string[]): Promise<Located[]> {
    const checked = new Set<Directory>();
    const found: Located[] = [];
    for (const path of paths) {
      const known = this.#onRecord(path);
      const located = known && checked.has(known.directory) ? known : await this.find(path);
      if (!located || located.directory.relative + located.name !== path) continue;
      checked.add(located.directory);
      found.push(located);
    }
    return found;
  }

  *skipped(): Generator<Skipped> {
    for (const { relative, entries, isUnreadable } of this.directories) {
      if (isUnreadable) yield { path: relative || './', reason: 'unreadable' };
      for (const [name, entry] of entries) {
        if (typeof entry === 'string') yield { path: relative + name, reason: entry };
      }
    }
  }

  close(): void {
    this.#isClosed = true;
  }

  #next(): Directory | undefined {
    return this.#isClosed ? undefined : this.#queue.next();
  }

  async #work(): Promise<void> {
    for (let next = this.#next(); next; next = this.#next()) await this.#step(next).catch(logBug);
    this.#draining = undefined;
  }

  /** Does whatever is queued for one directory. */
  #step(directory: Directory): Promise<void> {
    return this.#lock.run(async () => {
      const look = this.#queue.take(directory);
      if (look) await this.#reconcile(directory, look.only);
    });
  }

  async #reconcile(directory: Directory, only?: ReadonlySet<string>): Promise<void> {
    const changes = await this.#reconciler.reconcile(directory, only);
    if (changes.added.length + changes.modified.length + changes.removed.length > 0) {
      this.emit('change', changes);
    }
    if (shouldYield()) await yieldToEventLoop();
  }

  /** The record is trusted only while no ignore file on the way has changed, watcher or no watcher. */
  #isCurrent(directory: Directory): boolean {
    if (this.#queue.hasWhole(directory) || !this.#reconciler.isCurrent(directory)) return false;
    return !directory.parent || this.#isCurrent(directory.parent);
  }

  async #findOnDisk(
    directory: Directory,
    [wanted = '', ...rest]: readonly string[],
  ): Promise<{ exact: Located | undefined; alike: Located[] }> {
    this.queue(directory, [wanted]);
    await this.#step(directory);
    const folded = foldForm(wanted);
    let exact: Located | undefined;
    const alike: Located[] = [];
    for (const [name, entry] of directory.entries) {
      if (foldForm(name) !== folded) continue;
      if (rest.length === 0 && isDocument(entry)) {
        alike.push({ document: entry, directory, name });
        if (name === wanted) exact = alike.at(-1);
      } else if (rest.length > 0 && entry instanceof Directory) {
        const below = await this.#findOnDisk(entry, rest);
        alike.push(...below.alike);
        if (name === wanted) exact = below.exact;
      }
    }
    return { exact, alike };
  }
}
