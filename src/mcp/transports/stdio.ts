import { setTimeout as delay } from 'node:timers/promises';
import type { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { logDetail } from '../../support/log.js';
import { createServer } from '../server.js';
import type { Service } from '../service.js';
import { audienceOf, tell } from '../subscriptions.js';
import { claimStdout } from './claim-stdout.js';
import type { Running } from './running.js';
import { StdioWire } from './stdio-wire.js';

/** The scan starts after the first answer, or after this long without a client. */
const START_DELAY_MS = 200;
/** A client that closes stdin, or sends SIGTERM, wants us gone within a second. */
const GRACE_MS = 700;
/** `printf … | docs-mcp` closes stdin before we have even loaded, and wants its answers. */
const PIPE_GRACE_MS = 30_000;

export function serveOverStdio(service: Service): Running {
  const wire = new StdioWire(process.stdin, claimStdout());
  const subscribed = new Set<string>();
  let server: Server | undefined;
  const factory = ({ era }: { era: string }): Server => {
    server = createServer(service, era === 'legacy' ? subscribed : undefined);
    return server;
  };
  const connection = serveStdio(factory, {
    transport: wire,
    onerror: (error) => logDetail(error.message),
  });

  const start = (): void => {
    wire.onanswered = undefined;
    setImmediate(() => void service.load());
  };
  wire.onanswered = start;
  wire.beforeListening = () => service.readyForSubscribers();
  setTimeout(start, START_DELAY_MS);
  service.on('change', (announcement) => {
    if (server) tell(audienceOf(server), [...subscribed, ...wire.listened.all()], announcement);
  });

  let isOver = false;
  const finishWithin = async (ms: number): Promise<void> => {
    const until = performance.now() + ms;
    while (!wire.isIdle && !isOver && performance.now() < until) await delay(5);
    isOver = true;
    wire.refuseTheRest();
    // This also gives each open listen request its closing result.
    await connection.close();
  };

  return {
    ended: new Promise((resolve) => {
      const onEnd = (): void => resolve(finishWithin(service.loaded ? GRACE_MS : PIPE_GRACE_MS));
      process.stdin.once('end', onEnd).once('error', onEnd);
      // The wire closes when stdout breaks.
      const closeServer = wire.onclose;
      wire.onclose = () => {
        closeServer?.();
        resolve(finishWithin(0));
      };
    }),
    stop: () => finishWithin(GRACE_MS),
  };
}
