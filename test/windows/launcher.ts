/**
 * The command that starts Wine. Wine needs one page at a fixed address, and Debian's build does not reserve it.
 * Linux puts the heap there in about one start of 1,500, which then fails, so the heap's place must not be random.
 */
export const WINE = ['setarch', '--addr-no-randomize', 'wine'];
