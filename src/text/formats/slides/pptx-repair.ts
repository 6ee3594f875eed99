// Rewrites what anydoc would lose or misread in a slide, its notes or its SmartArt.
import type { Parts } from '../archive.js';
import { embeddedObject, LOWERED, type Look, RAISED, unseen } from '../word/marks.js';
import { dropRowSpan, MERGED } from '../word/merged-cells.js';
import { asSeen, isSymbolFont, symbol, tickOfBullet } from '../word/symbols.js';
import {
  child,
  childrenOf,
  decodeXml,
  descendants,
  escapeXml,
  parentOf,
  textOf,
  type XmlElement,
  XmlPart,
} from '../xml.js';
import type { Inserts } from './deck.js';
import { elementsNamed, linksOf, parsePart } from './package.js';
import { chartText } from './pptx-chart.js';

const NEEDS_REPAIR =
  /baseline="-?[1-9]|typeface="(Symbol|W[ie][nb]g?dings)|<p:cNvPr[^<>]*><a:hlinkClick|<p:(pic|oleObj)\b|:chart\b|\bvMerge=|<a:buChar char="[^•–-]/i;
/** In thousandths of a percent of the font's height. Text is often nudged by less, to line it up. */
const MIN_SHIFT = 15_000;

export function textShape(text: string): string {
  const drawing = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"';
  return `<p:sp><p:txBody><a:p ${drawing}>${textRun(text)}</a:p></p:txBody></p:sp>`;
}

function textRun(text: string): string {
  return `<a:r><a:t>${escapeXml(text)}</a:t></a:r>`;
}

export async function repairPart(parts: Parts, path: string, inserts: Inserts): Promise<void> {
  const xml = decodeXml(parts[path]);
  if (!NEEDS_REPAIR.test(xml)) return;
  const part = new XmlPart(xml);
  const links = linksOf(parts, path);
  for (const run of part.named('a:r')) repairRun(part, run);
  for (const cell of part.named('a:tc')) repairCell(part, cell);
  for (const paragraph of part.named('a:p')) keepTick(part, paragraph);
  for (const picture of part.named('p:pic')) part.replace(picture, textShape(pictureNote(picture)));
  for (const shape of [...part.named('p:sp'), ...part.named('p:pic')]) {
    const click = child(childrenOf(shape)[0], 'p:cNvPr', 'a:hlinkClick');
    const url = links.get(click?.attribs['r:id'] ?? '')?.url;
    if (url) part.insertAfter(shape, textShape(inserts.add(`[Link: ${url}]`)));
  }
  for (const frame of part.named('p:graphicFrame')) {
    const [object] = descendants(frame, 'p:oleObj');
    if (object) part.replace(frame, textShape(embeddedObject(object.attribs.progId ?? object.attribs.name)));
    const [chart] = elementsNamed(frame, 'chart');
    if (!chart) continue;
    const markdown = await chartText(parsePart(parts, links.get(chart.attribs['r:id'] ?? '')?.path ?? ''));
    const shape = textShape(inserts.add(markdown));
    // Newer charts come with a stand-in for older programs, which anydoc would show instead.
    const choice = parentOf(frame);
    const whole = choice?.name === 'mc:Choice' ? parentOf(choice) : frame;
    part.replace(whole ?? frame, shape);
  }
  parts[path] = Buffer.from(part.toString());
}

function repairRun(part: XmlPart, run: XmlElement): void {
  const element = child(run, 'a:t');
  const properties = child(run, 'a:rPr');
  if (!element || !properties) return;
  const look: Look = { font: child(properties, 'a:latin')?.attribs.typeface };
  const baseline = properties.attribs.baseline ?? '0';
  const shift = baseline.endsWith('%') ? Number.parseFloat(baseline) * 1000 : Number(baseline);
  if (Math.abs(shift) >= MIN_SHIFT) look.shift = shift > 0 ? RAISED : LOWERED;

  // The font for symbols applies only to the codes in the private range.
  const symbolFont = child(properties, 'a:sym')?.attribs.typeface;
  let text = textOf(element);
  if (isSymbolFont(symbolFont) && !isSymbolFont(look.font)) {
    text = text.replace(/[\uf020-\uf0ff]/g, (each) => symbol(symbolFont, each.charCodeAt(0)));
  }
  const seen = asSeen(text, look);
  if (seen !== textOf(element)) part.replace(element, `<a:t>${escapeXml(seen)}</a:t>`);
}

function repairCell(part: XmlPart, cell: XmlElement): void {
  const isCovered = /^(?:1|true)$/.test(cell.attribs.vMerge ?? '');
  if (isCovered) part.replace(cell, `<a:tc><a:txBody><a:p>${textRun(MERGED)}</a:p></a:txBody></a:tc>`);
  else dropRowSpan(part, cell, 'rowSpan');
}

/** anydoc writes every bullet alike, so one that is a box or a tick goes before the words. */
function keepTick(part: XmlPart, paragraph: XmlElement): void {
  const properties = child(paragraph, 'a:pPr');
  const bullet = child(properties, 'a:buChar')?.attribs.char;
  // A paragraph with no words shows no bullet.
  if (!properties || !bullet || textOf(paragraph).trim() === '') return;
  const tick = tickOfBullet(child(properties, 'a:buFont')?.attribs.typeface, bullet);
  if (tick) part.insertAfter(properties, textRun(`${tick} `));
}

function pictureNote(picture: XmlElement): string {
  const { descr, title } = child(picture, 'p:nvPicPr', 'p:cNvPr')?.attribs ?? {};
  if (descendants(picture, 'a:videoFile').length > 0) return unseen('Video', descr || title);
  if (descendants(picture, 'a:audioFile').length > 0) return unseen('Sound', descr || title);
  return unseen('Picture', descr || title);
}
