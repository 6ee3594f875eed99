import { onTestFinished } from 'vitest';
import { resolveSettings } from '../../src/library/settings.js';
import { assemble } from '../../src/parts.js';
import { makeFolder } from './folders.js';

/** A library and a search in this process, with no watcher: they notice only what they look at. */
export async function openParts(files, options = {}) {
  const folder = makeFolder(files);
  const parts = assemble(
    await resolveSettings({ folders: [folder], watch: false, cache: false, ...options }),
  );
  onTestFinished(() => parts.close());
  return { ...parts, folder };
}
