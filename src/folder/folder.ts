import { setImmediate } from 'node:timers/promises';
import { finishesWithin, lazy } from '../support/async.js';
import { logBug } from '../support/log.js';
import { Catalog, type Located } from './catalog.js';
import type { FileAddress } from './open-file.js';
import { type FileContent, readDocument } from './read.js';
import type { Priority } from './read-lanes.js';
import type { Root } from './roots.js';
import { Visibility, type VisibilityOptions } from './visibility.js';
import { Watch, type WatchOptions } from './watch.js';

/** How long a listing waits for pending changes. Later ones reach the client as notifications. */
const CATCH_UP_MS = 1000;

/** One served folder: its catalog, kept fresh, and reads through it. */
export class Folder {
  readonly root: Root;
  readonly catalog: Catalog;
  readonly watch: Watch;
  readonly #followsLinks: boolean;
  #isScanned = false;
  #scannedAt = Number.NEGATIVE_INFINITY;

  constructor(root: Root, visibility: VisibilityOptions, watch: WatchOptions) {
    this.root = root;
    this.catalog = new Catalog(root, new Visibility(visibility, root.prefix));
    this.watch = new Watch(this.catalog, watch);
    this.#followsLinks = visibility.followSymlinks;
  }

  /** Starts the first scan, and after it the watcher. Resolves when that scan is done. */
  readonly scanned = lazy(async (): Promise<void> => {
    const started = performance.now();
    await this.catalog.scan();
    this.#isScanned = true;
    this.watch.start(performance.now() - started).catch(logBug);
  });

  get isMissing(): boolean {
    return this.#isScanned && this.catalog.top.identity === '';
  }

  /** Applies the changes that the watcher has reported. With no watcher it scans, unless it did within `recentMs`. */
  async catchUp(recentMs = 0): Promise<void> {
    if (!this.#isScanned) return this.scanned();
    if (this.watch.state === 'off') {
      if (performance.now() - this.#scannedAt < recentMs) return;
      await this.catalog.scan();
      this.#scannedAt = performance.now();
      return;
    }
    // If the client has just written a file, that event is already waiting in the event loop.
    await setImmediate();
    this.watch.hints.release();
    await finishesWithin(this.catalog.drain(), CATCH_UP_MS);
  }

  /** The id must start with this folder's prefix. */
  find(id: string): Promise<Located | undefined> {
    return this.catalog.find(id.slice(this.root.prefix.length));
  }

  /** Where those of `ids` are that are still served. */
  async addresses(ids: readonly string[]): Promise<FileAddress[]> {
    const found = await this.catalog.findAll(ids.map((id) => id.slice(this.root.prefix.length)));
    return found.map((located) => this.#addressOf(located));
  }

  async read(id: string, priority: Priority): Promise<FileContent | undefined> {
    const located = await this.find(id);
    if (!located) return undefined;
    const content = await readDocument(located.document, this.#addressOf(located), priority);
    if (content?.document === located.document) return content;

    // The record was out of date. The file may live on in a directory that has replaced the old one.
    for (const directory of [...located.directory.lineage()].toReversed()) {
      this.catalog.queue(directory, directory === located.directory ? [located.name] : []);
    }
    await finishesWithin(this.catalog.drain(), CATCH_UP_MS);
    if (content) return content;
    const moved = await this.find(id);
    return moved && readDocument(moved.document, this.#addressOf(moved), priority);
  }

  close(): void {
    this.watch.close();
    this.catalog.close();
  }

  #addressOf({ document, directory, name }: Located): FileAddress {
    return {
      id: document.id,
      path: directory.pathOf(name),
      rootPath: directory.root.path,
      followLinks: this.#followsLinks,
    };
  }
}
