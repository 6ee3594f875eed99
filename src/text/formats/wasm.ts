import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Both parsers are built for browsers, and must be handed their code. */
export function wasmBytes(specifier: string): Buffer {
  return readFileSync(createRequire(import.meta.url).resolve(specifier));
}
