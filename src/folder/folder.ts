import { setImmediate } from 'node:timers/promises';
import { finishesWithin, lazy } from '../support/async.js';
import { logBug } from '../support/log.js';
import { Catalog, type Located } from './catalog.js';
import { type FileContent, readDocument } from './read.js';
import type { Priority } from './read-lanes.js';
import type { Root } from './roots.js';
import { Visibility, type VisibilityOptions } from './visibility.js';
import { Watch, type WatchOptions } from './watch.js';

/** How long a listing waits for changes still being taken in. Clients hear of the rest. */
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

  /** Takes in what is known to have changed; with no watcher to know it, scans unless a scan is that recent. */
  async catchUp(recentMs = 0): Promise<void> {
    if (!this.#isScanned) return this.scanned();
    if (this.watch.state === 'off') {
      if (performance.now() - this.#scannedAt < recentMs) return;
      await this.catalog.scan();
      this.#scannedAt = performance.now();
      return;
    }
    // A client's own write raised its event before its request arrived: let that event in.
    await setImmediate();
    await finishesWithin(this.catalog.drain(), CATCH_UP_MS);
  }

  /** The id must start with this folder's prefix. */
  find(id: string): Promise<Located | undefined> {
    return this.catalog.find(id.slice(this.root.prefix.length));
  }

  async read(id: string, priority: Priority): Promise<FileContent | undefined> {
    // The file is opened on another thread while this one makes sure that it is still served.
    const known = this.catalog.onRecord(id.slice(this.root.prefix.length));
    const early = known && readDocument(known, this.#followsLinks, priority);
    early?.catch(() => {});
    const located = await this.find(id);
    if (!located) return undefined;
    const content = await (located.document === known?.document
      ? early
      : readDocument(located, this.#followsLinks, priority));
    if (content?.document === located.document) return content;

    // The record was out of date. The file may live on in a directory that has replaced the old one.
    for (const directory of [...located.directory.lineage()].toReversed()) {
      this.catalog.queue(directory, directory === located.directory ? [located.name] : []);
    }
    await finishesWithin(this.catalog.drain(), CATCH_UP_MS);
    const current = content ? undefined : await this.find(id);
    return current ? readDocument(current, this.#followsLinks, priority) : content;
  }

  close(): void {
    this.watch.close();
    this.catalog.close();
  }
}
