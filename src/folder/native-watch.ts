import { sep } from 'node:path';
import { normalize } from 'node:path/posix';
import { type FSWatcher, watch } from 'chokidar';
import { errorCode } from '../support/errors.js';
import { logDetail } from '../support/log.js';
import type { Catalog } from './catalog.js';
import { Directory } from './directory.js';

// One handle covers a whole tree on these systems. Linux needs one for each directory.
const IS_RECURSIVE = process.platform === 'darwin' || process.platform === 'win32';

export interface NativeWatchListener {
  /** Something was queued in the catalog. */
  hinted(): void;
  failed(code: string): void;
}

/**
 * Turns the system's file events into hints for the catalog. chokidar is told to ignore every entry
 * and only its raw events are used: the catalog already tracks the files, and does not need it twice.
 */
export class NativeWatch {
  readonly #catalog: Catalog;
  readonly #listener: NativeWatchListener;
  readonly #watchers = new Map<Directory, { watcher: FSWatcher; release: () => void }>();
  readonly #waiting = new Set<Directory>();
  #attaching: Promise<void> | undefined;
  #isClosed = false;

  constructor(catalog: Catalog, listener: NativeWatchListener) {
    this.#catalog = catalog;
    this.#listener = listener;
  }

  /** Resolves when every directory known so far is watched. */
  async start(): Promise<void> {
    this.#catalog.on('appeared', (directory) => this.#enlist(directory));
    this.#catalog.on('vanished', (directory) => this.#detach(directory));
    for (const directory of this.#catalog.directories) this.#enlist(directory);
    await this.#attaching;
  }

  close(): void {
    this.#isClosed = true;
    this.#waiting.clear();
    for (const directory of this.#watchers.keys()) this.#detach(directory);
  }

  #enlist(directory: Directory): void {
    this.#detach(directory);
    const { parent } = directory;
    const isCovered = IS_RECURSIVE && parent && !parent.links?.has(directory.name);
    if (this.#isClosed || isCovered || (!parent && directory.identity === '')) return;
    this.#waiting.add(directory);
    this.#attaching ??= this.#attachWaiting();
  }

  #detach(directory: Directory): void {
    const attached = this.#watchers.get(directory);
    this.#waiting.delete(directory);
    this.#watchers.delete(directory);
    attached?.release();
    attached?.watcher.close().catch(() => {});
  }

  /** One at a time: chokidar lists what it is given, and a whole tree at once stalls the process. */
  async #attachWaiting(): Promise<void> {
    for (const directory of this.#waiting) {
      this.#waiting.delete(directory);
      await this.#attach(directory);
      // Whatever happened between the scan and now raised no event.
      for (const unseen of IS_RECURSIVE ? directory.subtree() : [directory]) this.#catalog.queue(unseen);
      void this.#catalog.drain();
    }
    this.#attaching = undefined;
  }

  #attach(directory: Directory): Promise<void> {
    const own = normalize(directory.path.replaceAll(sep, '/'));
    const watcher = watch(directory.path, {
      ignored: (path) => normalize(path).length > own.length,
      ...(IS_RECURSIVE ? {} : { depth: 0 }),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
    });
    return new Promise((release) => {
      this.#watchers.set(directory, { watcher, release });
      watcher.on('ready', release);
      watcher.on('raw', (event, path) => this.#hint(directory, event, path));
      watcher.on('error', (error) => this.#onError(directory, error));
      // chokidar would then poll only this directory's own date, and miss every edit.
      if (watcher.options.usePolling) this.#listener.failed('CHOKIDAR_USEPOLLING');
    });
  }

  #hint(watched: Directory, event: string, path: string | null): void {
    let directory = watched;
    const names = path ? path.split(sep) : [];
    if (names.length === 0) for (const below of watched.subtree()) this.#catalog.queue(below);
    for (const [depth, name] of names.entries()) {
      const entry = directory.entries.get(name);
      if (entry instanceof Directory && depth < names.length - 1) {
        directory = entry;
        continue;
      }
      // A directory made again under the same name can look the same, but its old watch is dead.
      if (entry instanceof Directory && event === 'rename') entry.identity = '';
      this.#catalog.queue(directory, [name]);
      break;
    }
    this.#listener.hinted();
  }

  #onError(directory: Directory, error: unknown): void {
    const code = errorCode(error);
    if (!['', 'ELOOP', 'ENAMETOOLONG'].includes(code)) return this.#listener.failed(code);
    logDetail(`watcher: ${String(error)}`);
    this.#hint(directory, 'change', null);
  }
}
