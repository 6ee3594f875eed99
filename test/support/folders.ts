import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const NOTES = fileURLToPath(new URL('../../fixtures/notes', import.meta.url));
export const IS_POSIX = process.platform !== 'win32';
export const IS_LINUX = process.platform === 'linux';

/** A real temporary folder holding `files`, removed when the test ends. */
export function makeFolder(files = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'docs-mcp-test-')));
  onTestFinished(() => remove(folder));
  write(folder, files);
  return folder;
}

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function remove(...path) {
  // Windows keeps the files of a server that was just killed locked for a moment.
  rmSync(join(...path), { recursive: true, force: true, maxRetries: IS_POSIX ? 0 : 10 });
}

export function move(folder, from, to) {
  renameSync(join(folder, from), join(folder, to));
}

/** `count` files, named and filled by their number. */
export function numbered(count, name, content = (number) => `document ${number}`) {
  return Object.fromEntries(Array.from({ length: count }, (_, number) => [name(number), content(number)]));
}

export const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
