const NON_ASCII = /[^\x00-\x7f]/;

export function composed(text: string): string {
  return NON_ASCII.test(text) ? text.normalize('NFC') : text;
}

/** Equates spellings that look alike: composed and decomposed accents, narrow and plain spaces. */
export function foldForm(text: string): string {
  return NON_ASCII.test(text) ? text.normalize('NFKC') : text;
}

/** Letters that people write in more than one way, and that Unicode does not decompose. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  œ: 'oe',
  æ: 'ae',
  ı: 'i',
  ø: 'o',
  đ: 'd',
  ł: 'l',
  ς: 'σ',
  ٱ: 'ا',
  ة: 'ه',
  ى: 'ي',
  ی: 'ي',
  ک: 'ك',
};
const OTHER_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');
/** Arabic and Persian have a set each, and each starts at a multiple of 16. */
const ARABIC_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;
/** Latin, Greek and Cyrillic accents, Hebrew points, and Arabic vowels, hamza and elongation. */
const MARKS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\u0670\u0640]/g;

/** Also drops case and accents. Indic and Thai marks stay, because they are letters of the word. */
export function foldLoosely(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(MARKS, '')
    .replace(OTHER_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(ARABIC_DIGIT, (digit) => String(digit.charCodeAt(0) % 16))
    .normalize('NFC');
}

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}
