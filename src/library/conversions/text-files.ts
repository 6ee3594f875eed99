import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorMessage } from '../../support/errors.js';
import type { DetailLog } from '../../support/log.js';
import { claimCache } from '../cache-directory.js';

export interface StoredFile {
  readonly name: string;
  readonly bytes: number;
  readonly writtenAt: number;
}

/**
 * JSON files in the cache's `text` folder, which other servers may use too. All of it can be made
 * again, so a file that can't be read counts as missing, and one that can't be written is done without.
 */
export class TextFiles {
  readonly #cacheDirectory: string;
  readonly #directory: string;
  readonly #logDetail: DetailLog;
  #listed = new Map<string, StoredFile>();

  constructor(cacheDirectory: string, logDetail: DetailLog) {
    this.#cacheDirectory = cacheDirectory;
    this.#directory = join(cacheDirectory, 'text');
    this.#logDetail = logDetail;
  }

  async read<T>(name: string): Promise<T | undefined> {
    try {
      return JSON.parse(await readFile(join(this.#directory, name), 'utf8')) as T;
    } catch {
      return undefined;
    }
  }

  /** Through a temporary file, so that nobody reads half of it. */
  async write(name: string, value: unknown): Promise<void> {
    const temporary = join(this.#directory, `${randomUUID()}.tmp`);
    try {
      claimCache(this.#cacheDirectory);
      await mkdir(this.#directory, { recursive: true, mode: 0o700 });
      await writeFile(temporary, JSON.stringify(value), { mode: 0o600 });
      await rename(temporary, join(this.#directory, name));
    } catch (error) {
      this.#logDetail(`could not store converted text: ${errorMessage(error)}`);
      await rm(temporary, { force: true }).catch(() => {});
    }
  }

  async remove(name: string): Promise<void> {
    await rm(join(this.#directory, name), { force: true }).catch(() => {});
  }

  /** A name stands for its content, so only names that are new since the last call are looked up. */
  async list(): Promise<StoredFile[]> {
    const listed = new Map<string, StoredFile>();
    for (const name of await readdir(this.#directory).catch(() => [])) {
      const file = this.#listed.get(name) ?? (await this.#describe(name));
      if (file) listed.set(name, file);
    }
    this.#listed = listed;
    return [...listed.values()];
  }

  async #describe(name: string): Promise<StoredFile | undefined> {
    const stats = await stat(join(this.#directory, name)).catch(() => undefined);
    return stats && { name, bytes: stats.size, writtenAt: stats.mtimeMs };
  }
}
