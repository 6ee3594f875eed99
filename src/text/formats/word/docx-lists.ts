import { child, childrenOf, escapeXml, type XmlElement, XmlPart } from '../xml.js';
import { MAX_STYLE_CHAIN, settingOf } from './docx-looks.js';
import { TWO_DIGITS } from './list-labels.js';
import { tickOfBullet } from './symbols.js';

const MAX_LEVELS = 9;
/** How each level of a list writes its number. */
type Formats = readonly (string | undefined)[];

/** Rewrites the definitions of the lists whose labels anydoc would change. The counting is left to it. */
export function repairNumbering(xml: string): string {
  if (!/"(?:bullet|decimalZero)"/.test(xml)) return xml;
  const part = new XmlPart(xml);
  const formatsById = new Map<string | undefined, Formats>();
  // A `w:num` takes the levels of a `w:abstractNum`, and may replace some.
  for (const list of [...part.named('w:abstractNum'), ...part.named('w:num')]) {
    const levels = levelsOf(list);
    const formats = [...(formatsById.get(settingOf(list, 'w:abstractNumId')) ?? [])];
    for (const level of levels) {
      const depth = Number(level.attribs['w:ilvl'] ?? 0);
      if (depth >= 0 && depth < MAX_LEVELS) formats[depth] = settingOf(level, 'w:numFmt');
    }
    if (list.name === 'w:abstractNum') formatsById.set(list.attribs['w:abstractNumId'] ?? '', formats);
    for (const level of levels) repairLevel(part, level, formats);
  }
  return part.toString();
}

function levelsOf(list: XmlElement): XmlElement[] {
  return childrenOf(list).flatMap((each) => (each.name === 'w:lvl' ? each : (child(each, 'w:lvl') ?? [])));
}

function repairLevel(part: XmlPart, level: XmlElement, formats: Formats): void {
  const format = child(level, 'w:numFmt');
  const label = child(level, 'w:lvlText');
  if (!format || !label) return;
  const pattern = label.attribs['w:val'] ?? '';
  const setLabel = (text: string): void => part.replace(label, `<w:lvlText w:val="${escapeXml(text)}"/>`);

  if (format.attribs['w:val'] === 'bullet') {
    const fonts = child(level, 'w:rPr', 'w:rFonts')?.attribs;
    const tick = tickOfBullet(fonts?.['w:ascii'] ?? fonts?.['w:hAnsi'], pattern);
    if (!tick) return;
    // anydoc writes the label only of a numbered list.
    part.replace(format, '<w:numFmt w:val="decimal"/>');
    setLabel(tick);
    return;
  }
  // In a label, %2 stands for the number of the second level.
  const padded = pattern.replace(/%([1-9])/g, (number, place: string) =>
    formats[Number(place) - 1] === 'decimalZero' ? TWO_DIGITS + number + TWO_DIGITS : number,
  );
  if (padded !== pattern) setLabel(padded);
}

/** Tells which paragraph styles make a paragraph an item of a list. */
export class NumberedStyles {
  readonly #xml: string;
  #styles: Map<string | undefined, { list: string | undefined; basedOn: string | undefined }> | undefined;

  constructor(stylesXml: string) {
    this.#xml = stylesXml.includes('<w:numPr') ? stylesXml : '';
  }

  areUsedIn(xml: string): boolean {
    for (const [, id] of xml.matchAll(/<w:pStyle w:val="([^"<]*)"/g)) if (this.has(id)) return true;
    return false;
  }

  has(id: string | undefined, depth = 0): boolean {
    if (id === undefined || depth > MAX_STYLE_CHAIN) return false;
    this.#styles ??= new Map(
      new XmlPart(this.#xml)
        .named('w:style')
        .map((each) => [
          each.attribs['w:styleId'],
          { list: settingOf(each, 'w:pPr', 'w:numPr', 'w:numId'), basedOn: settingOf(each, 'w:basedOn') },
        ]),
    );
    const style = this.#styles.get(id);
    // List 0 switches numbering off.
    return style?.list === undefined ? this.has(style?.basedOn, depth + 1) : style.list !== '0';
  }
}
