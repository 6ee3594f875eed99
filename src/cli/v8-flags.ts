import { setFlagsFromString } from 'node:v8';
import type { Library } from '../library/library.js';
import { MIB } from '../support/format.js';
import { CONVERSION_MEMORY_MIB } from '../text/convert/job.js';

const WASM_PAGE_BYTES = 65_536;
const HEAP_FLAG_DELAY_MS = 1000;

/** Once any flag is set, each new thread takes a tenth of a second longer to start. So each is set late. */
export function limitMemory(library: Library): void {
  // V8 lets a busy heap grow to four times what is live, in every thread, and gives little of it back.
  setTimeout(() => setFlag('--heap-growing-percent=50'), HEAP_FLAG_DELAY_MS).unref();
  library.once('converting', () => limitWasmMemory(CONVERSION_MEMORY_MIB));
}

/** A worker's resourceLimits don't cover WebAssembly memory. */
export function limitWasmMemory(mebibytes: number): void {
  setFlag(`--wasm-max-mem-pages=${(mebibytes * MIB) / WASM_PAGE_BYTES}`);
}

function setFlag(flag: string): void {
  try {
    setFlagsFromString(flag);
  } catch {
    // Bun has no V8, and throws before its version 1.4. Its own memory limits apply.
  }
}
