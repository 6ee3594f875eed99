import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';

/** Where programs keep their settings, tokens and mail, as they do in dot folders on Linux. */
const PROGRAM_DATA = process.platform === 'darwin' ? /^(AppData|Library)$/i : /^AppData$/i;
/** Where macOS and Windows keep home folders, and where WSL shows those of Windows. */
const USUAL_HOMES = /^([a-z]:|\/mnt\/[a-z])?[/\\]Users$/i;

/** `directory` must have its links resolved. */
export function isProgramData(directory: string, name: string): boolean {
  return PROGRAM_DATA.test(name) && isHome(directory);
}

/** The user's own home folder, or another user's. */
function isHome(directory: string): boolean {
  const parent = dirname(directory);
  if (USUAL_HOMES.test(parent)) return true;
  try {
    const own = realpathSync.native(homedir());
    return directory === own || (parent === dirname(own) && /^(Users|home)$/i.test(basename(parent)));
  } catch {
    // A service account may have no home folder.
    return false;
  }
}
