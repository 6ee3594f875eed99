import type { Transport } from '@modelcontextprotocol/server';
import { resolveSettings } from './library/settings.js';
import { type Connection, serveConnection } from './mcp/connection.js';
import { Service } from './mcp/service.js';
import { DocsError } from './support/errors.js';
import { log } from './support/log.js';
import { checkOptionTypes } from './support/option-types.js';
import type { DocsServerOptions } from './support/options.js';

export type { DocsServerOptions };

/** What the transports of the SDK's 1.x and 2.x lines have in common. */
interface SdkTransport {
  start(): Promise<void>;
  send(message: never, options?: never): Promise<void>;
  close(): Promise<void>;
}

export interface DocsServer {
  /** Serves one client. Call it again for others: they share the watcher and the index. */
  connect(transport: SdkTransport): Promise<void>;
  /** Closes every connection, and stops all watchers, timers and threads. */
  close(): Promise<void>;
}

/** Serves folders from inside another program. Rejects when a folder or an option is unusable. */
export async function createDocsServer(options: DocsServerOptions): Promise<DocsServer> {
  checkOptionTypes(options);
  const service = new Service(await resolveSettings(options), () => import('./parts.js'));
  // The program is not ours to end, so each request gets this error instead.
  service.on('overflow', (error) => log(error.message));
  await service.load();
  const connections = new Set<Connection>();
  let closing: Promise<void> | undefined;

  const closeAll = async (): Promise<void> => {
    await Promise.all([...connections].map((connection) => connection.close()));
    await service.close();
  };
  return {
    connect: async (transport) => {
      if (closing) throw new DocsError('usage', 'This server is closed. Make another with createDocsServer.');
      const connection = serveConnection(service, transport as Transport);
      connections.add(connection);
      void connection.closed.then(() => connections.delete(connection));
      await connection.started;
    },
    close: () => (closing ??= closeAll()),
  };
}
