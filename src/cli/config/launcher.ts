import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { BIN_PATH } from '../../support/package.js';

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Record<string, string>;
}

/** How a host can start this very copy, from any directory and with any PATH. */
export function launchSelf(args: readonly string[]): Launch {
  const spec = npxSpec();
  if (spec) return launchWithNpx([spec, ...args]);
  const launch = { command: process.execPath, args: [BIN_PATH, ...args] };
  // Without this variable, an Electron app that stands in for Node would open its window.
  return process.versions.electron ? { ...launch, env: { ELECTRON_RUN_AS_NODE: '1' } } : launch;
}

export function launchWithNpx(args: readonly string[]): Launch {
  if (process.platform === 'win32') return { command: 'cmd', args: ['/c', 'npx', '-y', ...args] };
  const nodeDirectory = dirname(process.execPath);
  const npx = join(nodeDirectory, 'npx');
  // Desktop apps start with a bare PATH, and npx looks for node on it.
  const PATH = [...new Set([nodeDirectory, '/usr/local/bin', '/usr/bin', '/bin'])].join(delimiter);
  return { command: existsSync(npx) ? npx : 'npx', args: ['-y', ...args], env: { PATH } };
}

/** What npx was asked for, when this copy lives in npx's cache, which npm may clear at any time. */
function npxSpec(): string | undefined {
  const [cache] = /^.*[/\\]_npx[/\\][^/\\]+/.exec(BIN_PATH) ?? [];
  if (!cache) return undefined;
  const manifest = JSON.parse(readFileSync(join(cache, 'package.json'), 'utf8')) as {
    dependencies?: Record<string, string>;
  };
  const spec = manifest.dependencies?.['docs-mcp'];
  return (
    spec &&
    `docs-mcp@${spec.startsWith('file:') ? `file:${resolve(cache, spec.slice('file:'.length))}` : spec}`
  );
}
