import { printable } from './format.js';

/** One line on stderr. */
export function log(message: string): void {
  process.stderr.write(`docs-mcp: ${printable(message)}\n`);
}

/** Logs only under `--verbose`. Each server has its own, since two can share a process. */
export type DetailLog = (message: string) => void;

export function detailLog(isVerbose: boolean): DetailLog {
  return isVerbose ? log : () => {};
}

/** For failures nobody planned for, where the stack is what a bug report needs. */
export function logBug(error: unknown): void {
  const lines = (error instanceof Error ? (error.stack ?? error.message) : String(error)).split('\n');
  process.stderr.write(`docs-mcp: unexpected error, please report it: ${lines.map(printable).join('\n')}\n`);
}
