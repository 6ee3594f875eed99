import { EventEmitter } from 'node:events';
import type { Library } from '../library/library.js';
import type { LibrarySettings } from '../library/settings.js';
import { lazy } from '../support/async.js';
import type { DocsError } from '../support/errors.js';
import type { Announcement } from './announcer.js';
import type * as Handlers from './handlers.js';

export interface ServeSettings extends LibrarySettings {
  readonly maxListed: number | undefined;
  readonly maxChars: number;
}

export interface RequestContext {
  readonly library: Library;
  readonly settings: ServeSettings;
  readonly cancel: AbortSignal;
  /** As the client gave it, such as `claude-code`. */
  readonly clientName: string | undefined;
  /** Does nothing unless the client asked for progress. */
  readonly reportProgress: (message: string) => void;
}

export interface Loaded {
  readonly library: Library;
  readonly handlers: typeof Handlers;
}

/** What all clients of one process share. Its heavy parts load after the handshake, which needs none of them. */
export class Service extends EventEmitter<{ change: [Announcement]; overflow: [DocsError] }> {
  readonly settings: ServeSettings;
  loaded: Loaded | undefined;

  constructor(settings: ServeSettings) {
    super();
    this.settings = settings;
  }

  /** What changes during the first scan is not announced, so a subscription is confirmed only after it. */
  async readyForSubscribers(): Promise<void> {
    await (await this.load()).library.listKnown().catch(() => {});
  }

  /** The first call starts the scan. */
  readonly load = lazy(async (): Promise<Loaded> => {
    const handlers = await import('./handlers.js');
    const library = new handlers.Library(this.settings);
    library.onOverflow((error) => this.emit('overflow', error));
    handlers.announceChanges(library, (announcement) => this.emit('change', announcement));
    // Whatever fails here fails again, visibly, in the first request that needs it.
    library.start().catch(() => {});
    return (this.loaded = { library, handlers });
  });
}
