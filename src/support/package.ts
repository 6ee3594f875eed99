import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// The bundle keeps its code two folders below the package, like this file, so paths hold for both.
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const VERSION = (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string })
  .version;

export const BIN_PATH = packageFile('bin/docs-mcp.js');
