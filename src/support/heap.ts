import { setFlagsFromString } from 'node:v8';

/** V8 lets a busy heap grow to four times what is live, in every thread, and gives little of it back. */
export function keepHeapsSmall(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
