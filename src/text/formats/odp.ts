import { posix } from 'node:path';
import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import { type Parts, pack } from './archive.js';
import { damaged, encrypted, type Source } from './format.js';
import { chartMarkdown, Inserts, joinSlides, KIND, SLIDE_BREAK, unpackDeck } from './slides/deck.js';
import { comment } from './word/marks.js';
import { Looks } from './word/odt-looks.js';
import { Repairer } from './word/odt-repair.js';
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
} from './xml.js';

/** What PowerPoint and Impress repeat on every page of speaker notes. */
const PAGE_FURNITURE = ['page-number', 'header', 'footer', 'date-time'];

export function convert({ bytes }: Source): DocumentText {
  const parts = unpackDeck(bytes);
  if (decodeXml(parts['META-INF/manifest.xml']).includes(':encryption-data')) throw encrypted();
  if (!parts['content.xml']) throw damaged(KIND);
  const content = new XmlPart(decodeXml(parts['content.xml']));
  const repairer = new Repairer(
    content,
    new Looks(new XmlPart(decodeXml(parts['styles.xml'])), content),
    parts,
  );
  const inserts = new Inserts();

  const repairShape = (shape: XmlElement): void => {
    const click = child(shape, 'office:event-listeners', 'presentation:event-listener')?.attribs[
      'xlink:href'
    ];
    if (click && !click.startsWith('#'))
      content.insertAfter(shape, textFrame(inserts.add(`[Link: ${click}]`)));
    const holdsText =
      shape.name !== 'draw:frame' || child(shape, 'draw:text-box') || child(shape, 'table:table');
    const isFurniture =
      parentOf(shape)?.name === 'presentation:notes' &&
      PAGE_FURNITURE.includes(shape.attribs['presentation:class'] ?? '');
    if (isFurniture || shape.name.endsWith(':annotation')) content.replace(shape, '');
    else if (['draw:g', 'draw:a', 'presentation:notes'].includes(shape.name))
      childrenOf(shape).forEach(repairShape);
    else if (holdsText) repairer.repair(shape);
    else if (shape.attribs['presentation:placeholder'] === 'true') content.replace(shape, '');
    else {
      const chart = chartOf(shape, parts);
      const text = chart ? inserts.add(chart) : repairer.wordsIn(shape);
      if (text.trim() !== '') content.replace(shape, textFrame(text));
    }
  };

  const hiddenStyles = content
    .named('style:drawing-page-properties')
    .filter(({ attribs }) => attribs['presentation:visibility'] === 'hidden')
    .map((properties) => parentOf(properties)?.attribs['style:name']);
  const slides = content.named('draw:page').map((page) => {
    childrenOf(page).forEach(repairShape);
    content.insertAfter(page, `<draw:page>${textFrame(SLIDE_BREAK)}</draw:page>`);
    const extras = descendants(page, 'officeooo:annotation', 'office:annotation').flatMap((annotation) => {
      const paragraphs = descendants(annotation, 'text:p').map((paragraph) => repairer.wordsIn(paragraph));
      if (paragraphs.join('').trim() === '') return [];
      return comment(textOf(child(annotation, 'dc:creator')), paragraphs.join(' '));
    });
    return { isHidden: hiddenStyles.includes(page.attribs['draw:style-name']), extras };
  });
  const repaired = pack({ ...parts, 'content.xml': Buffer.from(content.toString()) });
  return joinSlides(anydocMarkdown({ bytes: repaired, extension: 'odp' }), slides, inserts);
}

function textFrame(text: string): string {
  return `<draw:frame><draw:text-box><text:p>${escapeXml(text)}</text:p></draw:text-box></draw:frame>`;
}

/** A chart is a document of its own, which keeps its numbers in a table. */
function chartOf(frame: XmlElement, parts: Parts): string | undefined {
  const folder = child(frame, 'draw:object')?.attribs['xlink:href'];
  if (!folder) return undefined;
  const [chart] = new XmlPart(decodeXml(parts[posix.join(folder, 'content.xml')])).named('chart:chart');
  // The table of a scatter chart does not say which columns are X and which are Y.
  if (!chart || /scatter|bubble/.test(chart.attribs['chart:class'] ?? '')) return undefined;
  const cellText = (cell: XmlElement): string =>
    textOf(child(cell, 'text:p') ?? child(cell, 'text:list')).replace(/^NaN$/i, '');
  const rows = descendants(chart, 'table:table-row').map((row) => childrenOf(row).map(cellText));
  return rows.length > 1 ? chartMarkdown(textOf(child(chart, 'chart:title')).trim(), rows) : undefined;
}
