const NON_ASCII = /[^\x00-\x7f]/;

export function composed(text: string): string {
  return NON_ASCII.test(text) ? text.normalize('NFC') : text;
}

/** Equates spellings that look alike: composed and decomposed accents, narrow and plain spaces. */
export function foldForm(text: string): string {
  return NON_ASCII.test(text) ? text.normalize('NFKC') : text;
}

/** Also drops case and accents. Indic and Thai marks stay, because they are letters of the word. */
export function foldLoosely(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]/g, '')
    .normalize('NFC');
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}
