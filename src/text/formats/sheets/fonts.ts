// Fonts that change what a cell says: a tick in Wingdings is stored as "ü", and struck-out text no longer holds.
import { asSeen, isSymbolFont } from '../word/symbols.js';

export interface Font {
  readonly name?: string | undefined;
  readonly isStruck?: boolean | undefined;
  readonly isRaised?: boolean | undefined;
}

export function isTelling({ name, isStruck, isRaised }: Font): boolean {
  return Boolean(isStruck || isRaised) || isSymbolFont(name);
}

export function inFont(text: string, { name, isStruck, isRaised }: Font): string {
  if (text.trim() === '') return text;
  const drawn = asSeen(text, { font: name });
  const placed = isRaised && /^[-+−–]?\d/.test(drawn) ? `^${drawn}` : drawn;
  return isStruck ? `~~${placed}~~` : placed;
}
