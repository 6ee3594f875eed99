import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { type DetailLog, log, logBug } from '../support/log.js';
import type { Catalog } from './catalog.js';
import { Hints } from './hints.js';
import { NativeWatch } from './native-watch.js';

export type WatchState = 'starting' | 'native' | 'polling' | 'off';

export interface WatchOptions {
  readonly mode: 'native' | 'polling' | 'off';
  readonly pollInterval?: number | undefined;
  readonly logDetail: DetailLog;
}

const AFTER_BURST_MS = 300;
/** Resting this many times as long as the work took holds it to 0.4% of a core. */
const IDLE_REST = 250;
const POLLING_REST = 10;
const LARGE_SCAN_MS = 400;
const MAX_ATTACH_DELAY_MS = 1500;

const REMEDIES: Record<string, string> = {
  ENOSPC: 'Raise the limit (sysctl fs.inotify.max_user_watches=524288) or serve fewer folders.',
  EMFILE: 'Raise the limits (ulimit -n; sysctl fs.inotify.max_user_instances) or serve fewer folders.',
};

/** Decides when the catalog looks at the disk again. */
export class Watch extends EventEmitter<{ state: [] }> {
  state: WatchState;
  /** The error that made polling take over. */
  failure: string | undefined;
  readonly hints: Hints;
  readonly #catalog: Catalog;
  readonly #options: WatchOptions;
  #native: NativeWatch | undefined;
  #loops = new AbortController();
  #burstTimer: NodeJS.Timeout | undefined;

  constructor(catalog: Catalog, options: WatchOptions) {
    super();
    this.#catalog = catalog;
    this.#options = options;
    this.hints = new Hints(catalog).on('burst', () => this.#onBurst());
    this.state = options.mode === 'native' ? 'starting' : options.mode;
  }

  /** Call after the first scan, with how long it took. */
  async start(scanMs: number): Promise<void> {
    if (this.state === 'polling') this.#poll(scanMs);
    if (this.state !== 'starting') return;
    // Clients list as soon as they can, and attaching to a large tree meanwhile would lengthen their wait.
    const { signal } = this.#loops;
    if (scanMs > LARGE_SCAN_MS)
      await delay(Math.min(scanMs / 2, MAX_ATTACH_DELAY_MS), undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
    this.#native = new NativeWatch(this.#catalog, this.hints, {
      failed: (code) => this.#fallBack(code, scanMs),
      logDetail: this.#options.logDetail,
    });
    this.#repeat(
      () => this.#checkUnwatched(),
      0,
      (ms) => Math.min(5000, Math.max(500, ms * IDLE_REST)),
    );
    this.#repeat(
      () => this.#routineRescan(),
      scanMs,
      (ms) => Math.max(30_000, ms * IDLE_REST),
    );
    await this.#native.start();
    // Whatever happened between the scan and now raised no event.
    if (this.state === 'starting') await this.#catalog.recheck();
    if (this.state !== 'starting') return;
    this.state = 'native';
    this.emit('state');
  }

  close(): void {
    this.state = 'off';
    this.#loops.abort();
    this.#native?.close();
    this.hints.close();
    clearTimeout(this.#burstTimer);
  }

  #onBurst(): void {
    clearTimeout(this.#burstTimer);
    this.#burstTimer = setTimeout(() => void this.#rescanAfterBurst(), AFTER_BURST_MS);
  }

  /** Events may well have been lost, so listings wait for this one. */
  #rescanAfterBurst(): Promise<void> {
    this.#options.logDetail('rescanning (after a burst of events)');
    return this.#catalog.scan();
  }

  #routineRescan(): Promise<void> {
    this.#options.logDetail('rescanning (routine)');
    return this.#catalog.recheck();
  }

  /** Changes that raise no event: the folder itself, ignore files above it or in `.git`, link targets, temporary faults. */
  #checkUnwatched(): Promise<void> {
    this.#catalog.queue(this.#catalog.top, []);
    for (const directory of this.#catalog.directories) {
      if (!directory.isWatchable) this.#catalog.queue(directory);
      if (directory.ignoreRules.some((rules) => rules.repository)) this.#catalog.queue(directory, []);
      if (directory.links || directory.isUnreadable) this.#catalog.queue(directory, directory.links ?? []);
    }
    return this.#catalog.drain();
  }

  #fallBack(code: string, scanMs: number): void {
    if (this.state === 'polling' || this.state === 'off') return;
    const remedy = REMEDIES[code] ?? 'Pass --poll to choose this from the start.';
    log(`File watching failed (${code}), so changes are now found by polling. ${remedy}`);
    this.close();
    this.#loops = new AbortController();
    this.state = 'polling';
    this.failure = code;
    this.emit('state');
    void this.#catalog.scan();
    this.#poll(scanMs);
  }

  #poll(scanMs: number): void {
    const rest = (ms: number): number => this.#options.pollInterval ?? Math.max(1000, ms * POLLING_REST);
    this.#repeat(() => this.#catalog.scan(), scanMs, rest);
  }

  #repeat(work: () => Promise<void>, firstCostMs: number, restAfter: (costMs: number) => number): void {
    const { signal } = this.#loops;
    const loop = async (): Promise<void> => {
      for (let costMs = firstCostMs; ; ) {
        await delay(restAfter(costMs), undefined, { signal });
        const started = performance.now();
        await work();
        costMs = performance.now() - started;
      }
    };
    loop().catch((error: unknown) => {
      if (!signal.aborted) logBug(error);
    });
  }
}
