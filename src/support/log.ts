import { printable } from './format.js';

let verbose = false;

export function setVerbose(on: boolean): void {
  verbose = on;
}

/** One line on stderr. */
export function log(message: string): void {
  process.stderr.write(`docs-mcp: ${printable(message)}\n`);
}

export function logDetail(message: string): void {
  if (verbose) log(message);
}

/** For failures nobody planned for, where the stack is what a bug report needs. */
export function logBug(error: unknown): void {
  const lines = (error instanceof Error ? (error.stack ?? error.message) : String(error)).split('\n');
  process.stderr.write(`docs-mcp: unexpected error, please report it: ${lines.map(printable).join('\n')}\n`);
}
