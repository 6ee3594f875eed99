import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { errorMessage } from '../support/errors.js';
import { logDetail } from '../support/log.js';

const UNUSED_DAYS = 30;
const NAME = /^[0-9a-f]{24}$/;

/** One directory for each combination of folders and options, so that no run sees what another hides. */
export function cacheDirectoryFor(settings: unknown): string {
  const name = createHash('sha256').update(JSON.stringify(settings)).digest('hex').slice(0, 24);
  return join(userCacheDirectory(), 'docs-mcp', name);
}

/** Makes the directory, private to the user, and marks it as in use. */
export function claimCache(directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  chmodSync(dirname(directory), 0o700);
  utimesSync(directory, new Date(), new Date());
}

export function removeCache(directory: string): void {
  rmSync(directory, { recursive: true, force: true });
}

export function removeUnusedCaches(beside: string): void {
  const oldest = Date.now() - UNUSED_DAYS * 24 * 3600 * 1000;
  try {
    for (const name of readdirSync(dirname(beside)).filter((entry) => NAME.test(entry))) {
      const directory = join(dirname(beside), name);
      if (statSync(directory).mtimeMs < oldest) removeCache(directory);
    }
  } catch (error) {
    logDetail(`could not remove unused caches: ${errorMessage(error)}`);
  }
}

function userCacheDirectory(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}
