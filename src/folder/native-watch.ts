import { sep } from 'node:path';
import { errorCode } from '../support/errors.js';
import type { Catalog } from './catalog.js';
import type { Directory } from './directory.js';
import { queueEvent } from './events.js';
import type { Hints } from './hints.js';
import { PlainWatcher } from './plain-watcher.js';

// One handle covers a whole tree on these systems. Linux needs one for each directory.
const IS_RECURSIVE = process.platform === 'darwin' || process.platform === 'win32';
/** chokidar attaches to what it is given all at once, and a whole tree would stall the process. */
const GROUP_DIRECTORIES = 64;
/** When one directory of a group goes, the others are read again. This keeps that short. */
const GROUP_ENTRIES = 1000;

export interface NativeWatchListener {
  failed(code: string): void;
  logDetail(message: string): void;
}

/** Directories that share a chokidar instance, since one for each would cost too much memory. */
interface Group {
  readonly members: ReadonlyMap<string, Directory>;
  readonly watcher: PlainWatcher;
  readonly release: () => void;
}

/** Turns the system's file events into hints for the catalog. */
export class NativeWatch {
  readonly #catalog: Catalog;
  readonly #hints: Hints;
  readonly #listener: NativeWatchListener;
  readonly #groups = new Map<Directory, Group>();
  readonly #waiting = new Set<Directory>();
  #attaching: Promise<void> | undefined;
  #isStarted = false;
  #isClosed = false;

  constructor(catalog: Catalog, hints: Hints, listener: NativeWatchListener) {
    this.#catalog = catalog;
    this.#hints = hints;
    this.#listener = listener;
  }

  /** Resolves when every directory known so far is watched. The caller must then read them all again. */
  async start(): Promise<void> {
    this.#catalog.on('appeared', (directory) => this.#startWatching(directory));
    this.#catalog.on('vanished', (directory) => this.#stopWatching(directory));
    for (const directory of this.#catalog.directories) this.#startWatching(directory);
    await this.#attaching;
    this.#isStarted = true;
  }

  close(): void {
    this.#isClosed = true;
    this.#waiting.clear();
    for (const directory of this.#groups.keys()) this.#stopWatching(directory);
  }

  #startWatching(directory: Directory): void {
    this.#stopWatching(directory);
    const { parent } = directory;
    const isCovered = IS_RECURSIVE && parent && !parent.links?.has(directory.name);
    const isMissingRoot = !parent && directory.identity === '';
    if (this.#isClosed || isCovered || isMissingRoot || !directory.isWatchable) return;
    this.#waiting.add(directory);
    this.#attaching ??= this.#attachWaiting();
  }

  /** chokidar's `unwatch` ignores a path for good, so the rest of the group is attached anew instead. */
  #stopWatching(directory: Directory): void {
    this.#waiting.delete(directory);
    const group = this.#groups.get(directory);
    if (!group) return;
    group.release();
    group.watcher.close().catch(() => {});
    for (const member of group.members.values()) this.#groups.delete(member);
    for (const member of group.members.values()) if (member !== directory) this.#startWatching(member);
  }

  async #attachWaiting(): Promise<void> {
    // Waits for the scan to report this directory's siblings, so that they can share a group.
    await Promise.resolve();
    while (this.#waiting.size > 0) {
      const members = this.#takeGroup();
      await this.#attach(members);
      if (this.#isStarted) this.#readAgain(members.values());
    }
    this.#attaching = undefined;
  }

  /** Whatever happened between a directory's listing and its watch raised no event. */
  #readAgain(members: Iterable<Directory>): void {
    for (const member of members) {
      for (const unseen of IS_RECURSIVE ? member.subtree() : [member]) this.#catalog.queue(unseen);
    }
    void this.#catalog.drain();
  }

  /** All of one depth, so that chokidar never takes a member for an entry of another. */
  #takeGroup(): Map<string, Directory> {
    const members = new Map<string, Directory>();
    let depth: number | undefined;
    let entries = 0;
    for (const directory of this.#waiting) {
      const ownDepth = directory.path.split(sep).length;
      entries += directory.entries.size;
      const isFull = members.size === GROUP_DIRECTORIES || entries > GROUP_ENTRIES;
      if (members.size > 0 && (isFull || ownDepth !== depth || members.has(directory.path))) break;
      depth = ownDepth;
      members.set(directory.path, directory);
      this.#waiting.delete(directory);
    }
    return members;
  }

  #attach(members: ReadonlyMap<string, Directory>): Promise<void> {
    const watcher = new PlainWatcher(members, IS_RECURSIVE, {
      event: (directory, event, path) => queueEvent(this.#hints, directory, event, path),
      renewed: (directory) => this.#readAgain([directory]),
    });
    return new Promise((release) => {
      const group = { members, watcher, release };
      for (const member of members.values()) this.#groups.set(member, group);
      watcher.on('ready', release);
      watcher.on('error', (error) => this.#onError(error, members.values()));
      // chokidar would then poll only each directory's own date, and miss every edit.
      if (watcher.options.usePolling) this.#listener.failed('CHOKIDAR_USEPOLLING');
    });
  }

  #onError(error: unknown, members: Iterable<Directory>): void {
    const code = errorCode(error);
    // These codes concern one path. Any other means that watching itself has failed.
    if (!['', 'ELOOP', 'ENAMETOOLONG'].includes(code)) return this.#listener.failed(code);
    this.#listener.logDetail(`watcher: ${String(error)}`);
    for (const member of members) queueEvent(this.#hints, member, 'change', null);
  }
}
