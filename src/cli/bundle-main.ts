// The entry point of the .mcpb bundle. Its arguments are the folders that the user picked, and nothing else.
import { pathToFileURL } from 'node:url';
import { log } from '../support/log.js';
import { BIN_PATH } from '../support/package.js';
import { withDistinctNames } from './distinct-names.js';

/** A host leaves the manifest's placeholder as it is when it has no value for it. */
const PLACEHOLDER = /^\$\{user_config\.\w+\}$/;

const folders = process.argv.slice(2).filter((folder) => folder !== '' && !PLACEHOLDER.test(folder));
if (folders.length === 0) {
  log("No folder is chosen. Choose one in the extension's settings.");
  process.exit(2);
}

process.argv = [...process.argv.slice(0, 2), 'serve', '--', ...withDistinctNames(folders)];
void import(pathToFileURL(BIN_PATH).href);
