// SheetJS tells nothing of fonts, so those that change the meaning are dealt with before it reads the file.
import type { CellObject } from '@e965/xlsx';
import { child, childrenOf, escapeXml, textOf, type XmlElement, XmlPart } from '../xml.js';
import { type Font, inFont, isTelling } from './fonts.js';

export const MAY_HAVE_TELLING_FONT =
  /"superscript"|strike(?! val="(0|false)")\s*(\/>|val)|val="(Symbol|Wingdings|Webdings)/;

function fontOf(properties: XmlElement | undefined): Font {
  const setting = (name: string): Record<string, string> | undefined =>
    childrenOf(properties).find((each) => each.name.replace(/.*:/, '') === name)?.attribs;
  const strike = setting('strike');
  return {
    name: (setting('rFont') ?? setting('name'))?.val,
    isStruck: strike && !['0', 'false'].includes(strike.val ?? ''),
    isRaised: setting('vertAlign')?.val === 'superscript',
  };
}

/** Rewrites the runs of text within cells. The XML is UTF-8 that was read as Latin-1. */
export function repairRuns(xml: string): string {
  if (!MAY_HAVE_TELLING_FONT.test(xml)) return xml;
  return xml.replace(/<((?:\w+:)?r)>[^<]*(?:<(?!\/?\1>)[^<]*){0,60}<\/\1>/g, (source) => {
    if (!MAY_HAVE_TELLING_FONT.test(source)) return source;
    const run = new XmlPart(Buffer.from(source, 'latin1').toString());
    const [properties, text] = childrenOf(run.elements[0]);
    if (text?.firstChild) run.replace(text.firstChild, escapeXml(inFont(textOf(text), fontOf(properties))));
    return Buffer.from(run.toString()).toString('latin1');
  });
}

/** SheetJS does pass on a cell's fill. So the styles with such a font get a fill that is named after it. */
export function markCellFonts(stylesXml: string): string {
  const styles = new XmlPart(stylesXml);
  const [root] = styles.elements;
  const fonts = childrenOf(child(root, 'fonts')).map(fontOf);
  const fills = childrenOf(child(root, 'fills'));
  const lastFill = fills.at(-1);
  if (!lastFill) return stylesXml;
  let fillId = fills.length;
  for (const style of childrenOf(child(root, 'cellXfs'))) {
    const font = fonts[Number(style.attribs.fontId)];
    if (!font || !isTelling(font)) continue;
    styles.insertAfter(
      lastFill,
      `<fill><patternFill patternType="${encodeURIComponent(JSON.stringify(font))}"/></fill>`,
    );
    styles.replace(style, `<xf numFmtId="${Number(style.attribs.numFmtId ?? 0)}" fillId="${fillId++}"/>`);
  }
  return styles.toString();
}

/** The font that `markCellFonts` put in the cell's fill. Text in runs has fonts of its own. */
export function markedFont(cell: CellObject): Font | undefined {
  const pattern: unknown = cell.s?.patternType;
  if (typeof pattern !== 'string' || !pattern.startsWith('%7B') || /<r>\s*<rPr>/.test(cell.r ?? ''))
    return undefined;
  try {
    return JSON.parse(decodeURIComponent(pattern));
  } catch {
    return undefined;
  }
}
