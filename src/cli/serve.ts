import type { Command } from 'commander';
import { Service } from '../mcp/service.js';
import type { Running } from '../mcp/transports/running.js';
import { serveOverStdio } from '../mcp/transports/stdio.js';
import { finishesWithin } from '../support/async.js';
import { DocsError } from '../support/errors.js';
import { count } from '../support/format.js';
import { log, setVerbose } from '../support/log.js';
import { librarySettings, type ServeOptions } from './options.js';
import { environmentToken } from './remote.js';

interface Options extends ServeOptions {
  readonly http?: boolean;
  readonly host: string;
  readonly port: number;
  readonly allowHost: readonly string[];
}

/** For the index write under way, which usually takes a few hundredths of a second. */
const CLOSE_MS = 2000;

export async function serve(folders: string[], options: Options, command: Command): Promise<void> {
  if (
    !options.http &&
    ['host', 'port', 'allowHost'].some((name) => command.getOptionValueSource(name) === 'cli')
  ) {
    throw new DocsError('usage', '--host, --port and --allow-host are for serving over HTTP. Add --http.');
  }
  setVerbose(Boolean(options.verbose));
  const { maxListed, maxChars } = options;
  // Serving is the default command, so a mistyped command arrives here as a folder.
  const ifMissing = /^[a-z]+$/.test(folders[0] ?? '')
    ? 'If you meant a command, they are check, list, read, search and config.'
    : "In a client's settings, make it absolute.";
  const service = new Service({
    ...(await librarySettings(folders, options, ifMissing)),
    maxListed,
    maxChars,
  });
  const stopRequested = new Promise<number>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => resolve(0));
    service.once('overflow', (error) => {
      log(error.message);
      resolve(2);
    });
  });

  const running = await start(service, options);
  const exitCode = await Promise.race([stopRequested, running.ended.then(() => 0)]);
  await running.stop();
  if (service.loaded) await finishesWithin(service.loaded.library.close(), CLOSE_MS);
  await service.loaded?.handlers.abandonReads();
  process.exit(exitCode);
}

async function start(service: Service, options: Options): Promise<Running> {
  const served = service.settings.roots.map(({ path }) => path).join(', ');
  const isWatched = options.http ? process.stderr.isTTY : process.stdin.isTTY;
  let running: Running;
  if (options.http) {
    const { serveOverHttp } = await import('../mcp/transports/http.js');
    const http = await serveOverHttp(service, { ...options, token: environmentToken() });
    log(`Serving ${served} at ${http.url}`);
    running = http;
  } else {
    running = serveOverStdio(service);
    if (isWatched || options.verbose) log(`Serving ${served} over stdio, waiting for an MCP client.`);
    if (isWatched)
      log('"docs-mcp config <client> <folder>" prints the entry for a client. Press Ctrl-C to stop.');
  }
  // A failure here is the overflow, which is reported above.
  if (isWatched || options.verbose) showStartUp(service).catch(() => {});
  return running;
}

async function showStartUp(service: Service): Promise<void> {
  const { library } = await service.load();
  log(`Found ${count((await library.listKnown()).length, 'document')}.`);
  if (!service.settings.search) return;
  await (await import('./terminal.js')).indexWithProgress(library);
  log((await library.status()).searchFailure ?? 'Search is ready.');
}
