import type { JSONRPCMessage, Server, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Announcement } from './announcer.js';
import { cancelledId, isRequest } from './json-rpc.js';
import { createServer } from './server.js';
import type { Service } from './service.js';
import { audienceOf, ListenedUris, tell } from './subscriptions.js';

export interface Connection {
  readonly started: Promise<void>;
  /** Resolves when either side has closed the transport. */
  readonly closed: Promise<void>;
  /** Gives each open listen request its closing result, and closes the transport. */
  close(): Promise<void>;
}

/** Serves one client over a transport that lasts, in whichever protocol era the client opens with. */
export function serveConnection(service: Service, transport: Transport): Connection {
  const subscribed = new Set<string>();
  const listened = new ListenedUris();
  let server: Server | undefined;
  let started = Promise.resolve();

  // It stands between the SDK and the real transport, to see which URIs the client listens to.
  const observed: Transport = {
    start: () => {
      started = transport.start();
      return started;
    },
    send: (message, options) => {
      if (!('method' in message)) listened.forget(message.id);
      return transport.send(message, options);
    },
    close: () => transport.close(),
    setProtocolVersion: (version) => transport.setProtocolVersion?.(version),
  };
  const receive = (message: JSONRPCMessage): void => {
    listened.forget(cancelledId(message));
    if (isRequest(message)) listened.note(message.id, message);
    if (!isRequest(message) || !listened.has(message.id)) return observed.onmessage?.(message);
    void service.readyForSubscribers().then(() => {
      const isCancelled = !listened.has(message.id);
      if (!isCancelled) observed.onmessage?.(message);
    });
  };
  const announce = (announcement: Announcement): void => {
    if (server) tell(audienceOf(server), [...subscribed, ...listened.all()], announcement);
  };

  // The transport's owner may have set these already.
  const { onmessage, onerror, onclose } = transport;
  transport.onmessage = (message, extra) => {
    onmessage?.(message, extra);
    receive(message);
  };
  transport.onerror = (error) => {
    onerror?.(error);
    observed.onerror?.(error);
  };
  const closed = new Promise<void>((resolve) => {
    transport.onclose = () => {
      onclose?.();
      observed.onclose?.();
      service.off('change', announce);
      resolve();
    };
  });
  service.on('change', announce);

  // Despite its name, this works over any transport.
  const served = serveStdio(
    ({ era }) => {
      server = createServer(service, era === 'legacy' ? subscribed : undefined);
      return server;
    },
    { transport: observed, onerror: (error) => service.settings.logDetail(error.message) },
  );
  return { started, closed, close: () => served.close() };
}
