import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies below it. Both must have their links resolved. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Whether writing to `path`, which need not exist yet, would write inside one of the folders. */
export function liesInAny(folders: readonly { path: string }[], path: string): boolean {
  const target = resolveLinks(path);
  return folders.some((folder) => isWithin(resolveLinks(folder.path), target));
}

function resolveLinks(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path));
}

/** The last part of an id. */
export function fileName(id: string): string {
  return id.slice(id.lastIndexOf('/') + 1);
}
