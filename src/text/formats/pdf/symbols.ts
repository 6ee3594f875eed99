/** Stands for a character that the file doesn't identify. */
export const UNKNOWN = '\ufffd';

/** Word and others put a symbol font's own codes at this place in Unicode's private area. */
const SYMBOL_AREA = 0xf000;

const pairs = (codes: string, symbols: string): Map<string, string> =>
  new Map(Array.from(codes, (code, index) => [code, symbols.charAt(index)]));

const SYMBOL = pairs(
  'abcdefghiklmnopqrstuwxyzDFGLPQSWY-£³´¸¹»¥®¬·°±Ö',
  'αβχδεφγηικλµνοπθρστυωξψζΔΦΓΛΠΘΣΩΨ−≤≥×÷≠≈∞→←•°±√',
);
const WINGDINGS = pairs('üûþýx¨oqpr§lnuvØàè', '✓✗☑☒☒☐☐☐☐☐••••••→→');

/** The character that a reader sees. Private and control codes mean nothing without their font. */
export function symbolFor(character: string, font: string): string {
  if (character >= ' ' && character <= '~') return character;
  if (!/[\p{Co}\p{Cc}\ufffe\uffff]/u.test(character)) return character;
  const offset = character.charCodeAt(0) - SYMBOL_AREA;
  if (offset < 0 || offset > 0xff) return UNKNOWN;
  const code = String.fromCharCode(offset);
  if (/wingdings(?!\W?[23])/i.test(font)) return WINGDINGS.get(code) ?? UNKNOWN;
  if ('·§'.includes(code) && !/(?<!open)symbol/i.test(font)) return '•';
  if (!/symbol/i.test(font)) return UNKNOWN;
  return SYMBOL.get(code) ?? (/[\d+=<>()[\]%.,/ ]/.test(code) ? code : UNKNOWN);
}
