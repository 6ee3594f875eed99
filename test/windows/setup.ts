// Makes a Wine prefix of its own, with Node for Windows and the packed tarball in it. Needs wine and micromamba.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WINE } from './launcher.js';

/** The oldest line whose own SQLite has FTS5. */
const NODE = 'nodejs>=22.16,<23';
const STEP_TIMEOUT_MS = 600_000;

export default function setup(project) {
  const prefix = mkdtempSync(join(tmpdir(), 'docs-mcp-wine-'));
  const env = {
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // No offer to download .NET or a browser engine, no entries in the user's menus, and no debugger to wait in.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
    WINEPATH: 'C:\\Program Files\\nodejs',
    // Wine takes the encoding of file names from the locale.
    LC_ALL: 'C.UTF-8',
  };
  // What Wine leaves running would hold a pipe open, so these get none.
  const options = { env: { ...process.env, ...env }, stdio: 'ignore', timeout: STEP_TIMEOUT_MS };
  // At the exit, so that it also follows a failed set-up or Ctrl-C.
  process.on('exit', () => {
    spawnSync('wineserver', ['--kill'], options);
    spawnSync('wineserver', ['--wait'], options);
    rmSync(prefix, { recursive: true, force: true });
  });

  // Else Wine would stop between tests, and start its services again on the next test's pipes.
  execFileSync('wineserver', ['--persistent'], options);
  execFileSync(WINE[0], [...WINE.slice(1), 'winecfg', '-v', 'win10'], options);
  mkdirSync(join(prefix, 'drive_d'));
  rmSync(join(prefix, 'dosdevices/d:'), { force: true });
  symlinkSync('../drive_d', join(prefix, 'dosdevices/d:'));
  installNode(join(prefix, 'drive_c/Program Files/nodejs'));
  installTarball(join(prefix, 'drive_c/My Tools'));
  copyFileSync(new URL('relay.js', import.meta.url), join(prefix, 'drive_c/relay.mjs'));

  project.provide('wine', env);
}

function runStep(command, args, cwd) {
  // Settings that `npm run` passes down would point the inner npm at this checkout.
  const env = { ...process.env, npm_config_prefix: undefined, npm_config_local_prefix: undefined };
  return execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe', timeout: STEP_TIMEOUT_MS });
}

function installNode(directory) {
  const source = ['--platform', 'win-64', '--override-channels', '--channel', 'conda-forge'];
  runStep('micromamba', ['create', '--yes', '--quiet', '--no-deps', '--prefix', directory, ...source, NODE]);
}

function installTarball(directory) {
  mkdirSync(directory);
  writeFileSync(join(directory, 'package.json'), '{}');
  const tarball = runStep('npm', ['pack', '--pack-destination', directory]).trim().split('\n').at(-1);
  // Without libsql, which is optional: nothing native is needed on this Node.
  const flags = ['--os=win32', '--cpu=x64', '--omit=optional', '--ignore-scripts', '--no-audit'];
  runStep('npm', ['install', ...flags, `./${tarball}`], directory);
}
