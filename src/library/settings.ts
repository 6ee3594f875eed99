import type { Root } from '../folder/roots.js';
import type { VisibilityOptions } from '../folder/visibility.js';
import type { WatchOptions } from '../folder/watch.js';

// Light enough for the start path, which needs the folders checked before anything else loads.
export { type Root, resolveRoots } from '../folder/roots.js';

export interface FolderOptions extends VisibilityOptions {
  /** Each `name` or `glob=name`. */
  readonly encoding: readonly string[];
}

export interface LibrarySettings {
  readonly roots: readonly Root[];
  readonly folderOptions: FolderOptions;
  readonly watch: WatchOptions;
  readonly search: boolean;
  readonly cache: boolean;
}
