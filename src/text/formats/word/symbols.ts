import { codePoint } from 'dingbat-to-unicode';
import { checkBox, type Look, SHIFT_END } from './marks.js';

/** Symbol fonts keep their characters at the codes of ordinary letters, or this far above them. */
const PRIVATE_OFFSET = 0xf000;

/** Fonts draw these codes as Windows-1252 has them, where Unicode has control characters. */
export const WINDOWS_CODES = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Ticks and boxes that Unicode also has in a rare form, which few would search for. */
const COMMON_FORMS: Readonly<Record<string, string>> = {
  '🗹': '☑',
  '🗷': '☒',
  '🗵': '☒',
  '🗶': '✗',
  '🗴': '✗',
  '🗸': '✓',
};

export function isSymbolFont(font: string | undefined): font is string {
  return /^(?:Symbol|Wingdings(?: [23])?|Webdings)$/i.test(font ?? '');
}

/** What a font draws for a code. An unknown one stays private, and `finish` then puts a note in its place. */
export function symbol(font: string | undefined, code: number): string {
  const isPrivate = code >= PRIVATE_OFFSET && code <= PRIVATE_OFFSET + 0xff;
  const position = isPrivate ? code - PRIVATE_OFFSET : code;
  if (!isSymbolFont(font) || position > 0xff) return String.fromCharCode(code || PRIVATE_OFFSET + 0xff);
  if (position <= 0x20) return ' ';
  const drawn = codePoint(font, position)?.string ?? String.fromCharCode(PRIVATE_OFFSET + position);
  return COMMON_FORMS[drawn] ?? drawn;
}

/** Text as a reader sees it, with marks around it if it is raised or lowered. */
export function asSeen(text: string, { hidden, shift, font }: Look): string {
  if (hidden || text === '') return '';
  const drawn = isSymbolFont(font) ? text.replace(/[^\0- ]/g, (each) => symbol(font, codeOf(each))) : text;
  return shift ? shift + drawn + SHIFT_END : drawn;
}

function codeOf(character: string): number {
  const index = WINDOWS_CODES.indexOf(character);
  return index < 0 ? character.charCodeAt(0) : 0x80 + index;
}

/** The box, tick or cross that a list's bullet draws. Other bullets say nothing, and give undefined. */
export function tickOfBullet(font: string | undefined, bullet: string): string | undefined {
  const drawn = asSeen(bullet, { font });
  if (/^[□◻🞎]$/u.test(drawn)) return checkBox(false);
  return /^[☐☑☒✓✔✗✘✅❌]$/u.test(drawn) ? drawn : undefined;
}
