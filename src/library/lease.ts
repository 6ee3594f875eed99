import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../support/errors.js';

const RENEW_MS = 1000;
/** A holder that has not renewed for this long has been killed or suspended. */
const EXPIRY_MS = 3000;

/**
 * The turn to do one kind of background work, among the servers that share a cache. It only saves work:
 * two may hold it at once, and what they do must allow for that. A cache that can't be written gives everyone a turn.
 */
export class Lease {
  readonly #path: string;
  readonly #holder = randomUUID();
  #uses = 0;
  #isClosed = false;
  #renewal: NodeJS.Timeout | undefined;

  constructor(cacheDirectory: string, work: string) {
    this.#path = join(cacheDirectory, `${work}.lease`);
  }

  /** False while another server has it. Each true needs its `release`. */
  take(): boolean {
    if (this.#isClosed || !(this.#isOurs() || this.#acquire())) return false;
    this.#uses++;
    this.#renewal ??= setInterval(() => this.#ifOurs(() => this.#renew()), RENEW_MS).unref();
    return true;
  }

  release(): void {
    this.#uses--;
    if (this.#uses <= 0) this.#giveUp();
  }

  close(): void {
    this.#isClosed = true;
    this.#giveUp();
  }

  #giveUp(): void {
    clearInterval(this.#renewal);
    this.#renewal = undefined;
    this.#ifOurs(() => rmSync(this.#path));
  }

  #acquire(): boolean {
    try {
      const stats = statSync(this.#path, { throwIfNoEntry: false });
      // The clock may also have been set back.
      if (stats && Math.abs(Date.now() - stats.mtimeMs) < EXPIRY_MS) return false;
      writeFileSync(this.#path, this.#holder, { flag: stats ? 'w' : 'wx' });
      return true;
    } catch (error) {
      return errorCode(error) !== 'EEXIST';
    }
  }

  #renew(): void {
    utimesSync(this.#path, new Date(), new Date());
  }

  #isOurs(): boolean {
    try {
      return readFileSync(this.#path, 'utf8') === this.#holder;
    } catch {
      return false;
    }
  }

  #ifOurs(change: () => void): void {
    try {
      if (this.#isOurs()) change();
    } catch {
      // Then it expires.
    }
  }
}
