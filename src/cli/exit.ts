import type { Parts } from '../mcp/context.js';

let openParts: Parts | undefined;

/** Tells `exit` what is running. */
export function closeAtExit(parts: Parts): void {
  openParts = parts;
}

/** Every early end goes through here: ending the process while a thread is inside libsql or the model's runtime would abort it. */
export async function exit(code?: number): Promise<never> {
  await openParts?.search?.close();
  process.exit(code ?? process.exitCode);
}
