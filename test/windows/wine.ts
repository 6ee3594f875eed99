// The installed program under Wine, behind the same helpers as the main suite uses.
import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inject } from 'vitest';
import { write } from '../support/folders.js';
import { run, serve, start } from '../support/serve.js';
import { setPatience } from '../support/session.js';
import { WINE } from './launcher.js';

const wineEnv = inject('wine');
setPatience(120_000);

export const NODE = 'C:\\Program Files\\nodejs\\node.exe';
export const INSTALLED = 'C:\\My Tools';
const BIN = `${INSTALLED}\\node_modules\\docs-mcp\\bin\\docs-mcp.js`;

/** Where this process finds a Windows path. */
export function unixPath(path) {
  return join(wineEnv.WINEPREFIX, `drive_${path[0].toLowerCase()}`, ...path.slice(3).split('\\'));
}

/** A new folder of `files`, as a Windows path. It goes with the Wine prefix. */
export function windowsFolder(files = {}, prefix = 'C:\\Mes notes é 文書 ') {
  const folder = `${prefix.slice(0, 3)}${basename(mkdtempSync(unixPath(prefix)))}`;
  write(unixPath(folder), files);
  return folder;
}

/** `command` comes before the arguments. `cwd` and `env` are as Windows sees them. */
function underWine({ command = [NODE, BIN], cwd = 'C:\\', env, ...options } = {}) {
  const settings = { XDG_CACHE_HOME: '', NODE_EXTRA_CA_CERTS: '', ...env };
  return {
    ...options,
    launch: [...WINE, NODE, 'C:\\relay.mjs', ...command],
    cwd: unixPath(cwd),
    env: { ...wineEnv, NODE_EXTRA_CA_CERTS: '', WINDOWS_ENV: JSON.stringify(settings) },
  };
}

export const runOnWindows = (args, options) => run(args, underWine(options));
export const startOnWindows = (args, options) => start(args, underWine(options));
export const serveOnWindows = (args, options) => serve(args, underWine(options));

/** Runs a script as another Windows program, which sees and causes Windows' file locks. */
export async function runScript(script, ...args) {
  const { code, stdout, stderr } = await runOnWindows(args, { command: [NODE, '--eval', script] });
  if (code !== 0) throw new Error(stderr);
  return stdout;
}
