import { Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { JSONRPCRequest, Result, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { logDetail } from '../../support/log.js';
import { createServer } from '../server.js';
import type { Service } from '../service.js';
import { audienceOf, tell } from '../subscriptions.js';
import { LIST_URI } from '../uris.js';
import type { Running } from './running.js';
import { StdioWire } from './stdio-wire.js';

/** The scan starts after the first answer, or after this long without a client. */
const START_DELAY_MS = 200;
const GRACE_MS = 600;
/** `printf … | docs-mcp` closes stdin at once and still wants its answers, as long as work on them goes on. */
const MAX_WORK_AFTER_EOF_MS = 10_000;
const BUSY_SHARE = 0.1;

export function serveOverStdio(service: Service): Running {
  const wire = new StdioWire(process.stdin, claimStdout());
  const subscribed = new Set<string>();
  let server: Server | undefined;
  const factory = ({ era }: { era: string }): Server => {
    wire.shortcut = era === 'legacy' ? (request) => readPlainFile(service, request) : undefined;
    return (server = createServer(service, era === 'legacy' ? subscribed : undefined));
  };
  serveStdio(factory, {
    transport: wire,
    onerror: (error) => logDetail(error.message),
  });

  const start = (): void => {
    wire.onanswered = undefined;
    setImmediate(() => void service.load());
  };
  wire.onanswered = start;
  setTimeout(start, START_DELAY_MS);
  service.on('change', (announcement) => {
    if (server) tell(audienceOf(server), [...subscribed, ...wire.listened.all()], announcement);
  });

  let isBroken = false;
  const answersGoneWithin = async (ms: number): Promise<boolean> => {
    for (const until = performance.now() + ms; !wire.isIdle && !isBroken; await delay(5)) {
      if (performance.now() > until) return false;
    }
    return true;
  };
  const finishAfterEof = async (): Promise<void> => {
    for (let waited = 0; waited < MAX_WORK_AFTER_EOF_MS; waited += GRACE_MS) {
      const before = process.cpuUsage();
      if (await answersGoneWithin(GRACE_MS)) return;
      const { user, system } = process.cpuUsage(before);
      if ((user + system) / 1000 < GRACE_MS * BUSY_SHARE) break;
    }
    wire.refuseTheRest();
    isBroken = true;
  };

  return {
    ended: new Promise((resolve) => {
      for (const event of ['end', 'error']) process.stdin.once(event, () => resolve(finishAfterEof()));
      // The SDK closes the wire when stdout breaks, or when a message is over its size limit.
      const closeServer = wire.onclose;
      wire.onclose = () => {
        closeServer?.();
        isBroken = true;
        resolve();
      };
    }),
    stop: async () => {
      if (!(await answersGoneWithin(GRACE_MS))) wire.refuseTheRest();
    },
  };
}

/**
 * A 2025-era read of a file has no envelope to check and nothing to cancel, and the SDK's dispatch
 * is a fifth of its time. It goes to the same handler without that; errors take the usual way.
 */
function readPlainFile(
  { loaded, settings }: Service,
  { method, params }: JSONRPCRequest,
): Promise<Result> | undefined {
  const uri = method === 'resources/read' && params?.uri;
  if (typeof uri !== 'string' || !uri.startsWith(`${LIST_URI}/`)) return undefined;
  return loaded?.handlers.readResource(uri, { library: loaded.library, settings });
}

/** Returns the real stdout, and sends whatever anything else prints there to stderr. */
function claimStdout(): Writable {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  const wire = new Writable({
    decodeStrings: false,
    write: (chunk: string, _encoding, done) => write(chunk, done),
  });
  stdout.on('error', (error) => wire.destroy(error));
  return wire;
}
