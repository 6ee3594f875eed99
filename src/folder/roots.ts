import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { DocsError, errorCode, isMissing } from '../support/errors.js';
import { isWithin } from '../support/paths.js';

/** A folder to serve. */
export interface Root {
  /** Absolute, with links left as given: a link that is pointed elsewhere later is followed there. */
  readonly path: string;
  readonly name: string;
  /** What its ids start with: `name/`, or nothing for a single unnamed folder. */
  readonly prefix: string;
}

/** Turns `folder` and `name=folder` arguments into roots, or says why one can't be served. */
export function resolveRoots(folders: readonly string[], ifMissing = ''): Root[] {
  const roots = folders.map((folder): Root => {
    const named = existsSync(folder) ? null : /^([^=/\\]+)=(.*)$/s.exec(folder);
    const path = usableFolder(named?.[2] ?? folder, ifMissing);
    const name = named?.[1] ?? (basename(path) || 'root');
    if (name === '.' || name === '..') throw usage(`"${name}" can't name a folder. Choose another name.`);
    return { path, name, prefix: named || folders.length > 1 ? `${name}/` : '' };
  });
  for (const [index, root] of roots.entries()) {
    for (const earlier of roots.slice(0, index)) refuseClash(earlier, root);
  }
  return roots;
}

function usableFolder(given: string, ifMissing: string): string {
  if (given === '') throw usage('The folder argument is empty. Give the path of a folder.');
  // Hosts start the server without a shell, so nobody else expands the tilde.
  const path = resolve(given.replace(/^~(?=$|[/\\])/, homedir));
  let isFolder: boolean;
  try {
    isFolder = statSync(path).isDirectory();
    if (isFolder) accessSync(path, constants.R_OK | constants.X_OK);
  } catch (error) {
    throw usage(
      isMissing(error)
        ? `The folder ${path} does not exist. Check the path. ${ifMissing}`.trim()
        : `The folder ${path} can't be read (${errorCode(error)}). Check its permissions.`,
    );
  }
  if (!isFolder) throw usage(`${path} is a file, not a folder. Give the folder that holds it.`);
  return path;
}

function refuseClash(a: Root, b: Root): void {
  const [realA, realB] = [realpathSync.native(a.path), realpathSync.native(b.path)];
  if (realA === realB) throw usage(`${a.path} and ${b.path} are the same folder. Give it once.`);
  if (isWithin(realA, realB) || isWithin(realB, realA)) {
    const [outer, inner] = isWithin(realA, realB) ? [a, b] : [b, a];
    throw usage(`${inner.path} is nested inside ${outer.path}. Serve only one of them.`);
  }
  if (a.name === b.name) {
    throw usage(`${a.path} and ${b.path} are both named "${a.name}". Rename one: other=${b.path}`);
  }
}

function usage(message: string): DocsError {
  return new DocsError('usage', message);
}
