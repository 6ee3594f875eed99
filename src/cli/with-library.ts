import { Library } from '../library/library.js';
import type { LibrarySettings } from '../library/settings.js';

/** Opens a library for one command, and closes it so that the process can end. */
export async function withLibrary<T>(
  settings: LibrarySettings,
  use: (library: Library) => Promise<T>,
): Promise<T> {
  const library = new Library(settings);
  try {
    return await use(library);
  } finally {
    await library.close();
  }
}
