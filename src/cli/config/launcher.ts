import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { DocsError } from '../../support/errors.js';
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
  if (process.platform === 'win32') return { command: process.execPath, args: [npxScript(), '-y', ...args] };
  const nodeDirectory = dirname(process.execPath);
  const npx = join(nodeDirectory, 'npx');
  // Desktop apps start with a bare PATH, and npx looks for node on it.
  const PATH = [...new Set([nodeDirectory, '/usr/local/bin', '/usr/bin', '/bin'])].join(delimiter);
  return { command: existsSync(npx) ? npx : 'npx', args: ['-y', ...args], env: { PATH } };
}

/**
 * On Windows, `npx` is a batch file, and cmd would take the & in C:\R&D for the start of another command.
 * So Node runs the script behind it. npx uses cmd itself to start the package, but escapes each argument first.
 */
function npxScript(): string {
  const npmBesideNode = join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
  // npm sets npm_execpath for whatever it starts.
  const script = [npmBesideNode, process.env.npm_execpath ?? npmBesideNode]
    .map((npm) => join(dirname(npm), 'npx-cli.js'))
    .find((path) => existsSync(path));
  if (script) return script;
  throw new DocsError(
    'usage',
    `This entry needs npx, and there is none beside ${process.execPath}. Install Node with npm, and run this again.`,
  );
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
