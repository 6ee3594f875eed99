import type { Server } from '@modelcontextprotocol/server';
import type { Announcement } from './announcer.js';
import { isListenRequest } from './json-rpc.js';

export interface Audience {
  listChanged(): void;
  updated(uri: string): void;
}

/** The URIs that 2026-era listen requests ask for. The SDK routes by exact string, so we must know the strings. */
export class ListenedUris {
  readonly #byListener = new Map<unknown, readonly string[]>();

  /** Does nothing for any other message. */
  note(listener: unknown, message: unknown): void {
    if (!isListenRequest(message)) return;
    const { params } = message as { params?: { notifications?: { resourceSubscriptions?: unknown } } };
    const uris = params?.notifications?.resourceSubscriptions;
    if (!Array.isArray(uris)) return;
    const strings = uris.filter((uri) => typeof uri === 'string');
    this.#byListener.set(listener, strings);
  }

  has(listener: unknown): boolean {
    return this.#byListener.has(listener);
  }

  forget(listener: unknown): void {
    this.#byListener.delete(listener);
  }

  all(): string[] {
    return [...this.#byListener.values()].flat();
  }
}

export function tell(
  audience: Audience,
  uris: Iterable<string>,
  { isListChanged, concerns }: Announcement,
): void {
  if (isListChanged) audience.listChanged();
  for (const uri of new Set(uris)) if (concerns(uri)) audience.updated(uri);
}

/** A send fails only when the client has gone, and then nobody is left to tell. */
export function audienceOf(server: Server): Audience {
  return {
    listChanged: () => void server.sendResourceListChanged().catch(() => {}),
    updated: (uri) => void server.sendResourceUpdated({ uri }).catch(() => {}),
  };
}
