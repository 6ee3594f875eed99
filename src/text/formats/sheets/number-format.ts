// Applies a cell's number format, after rewriting what SheetJS would refuse or skip in it.
import { SSF } from '@e965/xlsx';

/** Quoted text, an escaped or padding character and brackets come first, since nothing inside them is a code. */
const TOKEN = /"[^"]*"|[\\_*].|\[[^[\]]*\]|上午\/下午|general|(?<=[hms])\.(?!0)|[^\0-\x7f]/giu;
const LEFT_ALONE = /^(?:["\\_*[]|上午)/;
const ONLY_FOR_TEXT = /^((?:"[^"]*"|\\.|[^"\\;@])*)@((?:"[^"]*"|\\.|[^"\\;@])*)$/;

/** Spreadsheets keep 15 digits. Further ones are noise, as in 4.4000000000000004. */
export function exact(value: number): string {
  return String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15)));
}

/** Empty when the format can't be applied. */
export function formatted(value: number, format: string, date1904: boolean): string {
  // 1.005 is stored as 1.00499…, which spreadsheets round up and SheetJS rounds down.
  const isLongerThanShown = !Number.isInteger(value * 1024);
  const nudged = isLongerThanShown ? value * (1 + 2 * Number.EPSILON) : value;
  try {
    return SSF.format(repaired(format, value), nudged, { date1904 }).trim().replace(/ +/g, ' ');
  } catch {
    return '';
  }
}

/** SheetJS fails on a bare `£` and on the dot in `h.mm`, and drops the unit from `General" kg"` and `@" kg"`. */
function repaired(format: string, value: number): string {
  const forNumbers = format.replace(ONLY_FOR_TEXT, '$1General$2');
  // A section for negative numbers has its own way to show the sign.
  const digits = exact(forNumbers.includes(';') ? Math.abs(value) : value);
  return forNumbers.replace(TOKEN, (token) => {
    if (LEFT_ALONE.test(token)) return token;
    return token.toLowerCase() === 'general' ? `"${digits}"` : `"${token}"`;
  });
}
