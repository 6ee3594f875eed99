import { resolve } from 'node:path';
import { FSWatcher } from 'chokidar';
import type { Directory } from './directory.js';

export interface PlainWatcherListener {
  /** `path` is relative to the directory, and may be missing. */
  event(directory: Directory, event: string, path: string | null): void;
  /** The directory has a new watch, and events may have been lost with the old one. */
  renewed(directory: Directory): void;
}

/**
 * A chokidar that watches the given directories and nothing else, and keeps no record of their files, since
 * the catalog has one. No option does that, so this overrides two internal methods.
 */
export class PlainWatcher extends FSWatcher {
  readonly #directories: ReadonlyMap<string, Directory>;
  readonly #listener: PlainWatcherListener;

  /** `directories` is keyed by path. */
  constructor(
    directories: ReadonlyMap<string, Directory>,
    isRecursive: boolean,
    listener: PlainWatcherListener,
  ) {
    super({
      ...(isRecursive ? {} : { depth: 0 }),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
    });
    this.#directories = directories;
    this.#listener = listener;
    this.on('raw', (event, path, details) => {
      const { watchedPath = '' } = details as { watchedPath?: string };
      const directory = directories.get(resolve(watchedPath));
      if (directory) listener.event(directory, event, path);
    });
    this.add([...directories.keys()]);
  }

  /**
   * Whatever its `ignored` option says, chokidar would wait for a missing directory by watching the parent.
   * Watches are shared by path, so a new directory in that parent's place could be given the old, dead watch.
   */
  override isIgnored(path: string): boolean {
    return !this.#directories.has(resolve(path));
  }

  /**
   * Without a stream, chokidar skips its listing, which takes several times as long as our own scan.
   * Once it is ready, it asks for one only after replacing a watch. It does that whenever an entry with the
   * directory's own name is removed, since Linux reports the removal of the directory in the same way.
   */
  override createScanStream(path: string): undefined {
    const directory = this.#directories.get(resolve(path));
    if (directory && this.readyEmitted) this.#listener.renewed(directory);
    return undefined;
  }
}
