import { asBuffer } from '../../support/bytes.js';
import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import { type Parts, pack } from './archive.js';
import { damaged, encrypted, type Source } from './format.js';
import { Inserts, joinSlides, KIND, SLIDE_BREAK, type Slide, unpackDeck } from './slides/deck.js';
import { elementsNamed, linksOf, parsePart, shapeText } from './slides/package.js';
import { repairPart, textShape } from './slides/pptx-repair.js';
import { comment } from './word/marks.js';
import { childrenOf, decodeXml, textOf, XmlPart } from './xml.js';

const PRESENTATION = 'ppt/presentation.xml';
const PRESENTATION_LINKS = 'ppt/_rels/presentation.xml.rels';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const BREAK_SLIDE = `<p:sld xmlns:p="${SCHEMAS}/presentationml/2006/main"><p:cSld><p:spTree>${textShape(SLIDE_BREAK)}</p:spTree></p:cSld></p:sld>`;

export async function convert({ bytes }: Source): Promise<DocumentText> {
  if (asBuffer(bytes).includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
  const parts = unpackDeck(bytes);
  if (!parts[PRESENTATION]) throw damaged(KIND);
  const presentation = new XmlPart(decodeXml(parts[PRESENTATION]));
  const links = linksOf(parts, PRESENTATION);
  const authors = authorsOf(parts);
  const inserts = new Inserts();

  const slides: Slide[] = [];
  let breakLinks = '';
  // Sections list the slides again, without the relationship.
  for (const entry of childrenOf(elementsNamed(presentation.elements[0], 'sldIdLst')[0])) {
    const id = Object.entries(entry.attribs).find(([name]) => name.endsWith(':id'))?.[1];
    slides.push(await prepareSlide(parts, links.get(id ?? '')?.path ?? '', authors, inserts));
    const name = `break${slides.length}`;
    parts[`ppt/${name}.xml`] = Buffer.from(BREAK_SLIDE);
    breakLinks += `<Relationship Id="${name}" Type="${RELATIONSHIPS}/slide" Target="${name}.xml"/>`;
    presentation.insertAfter(entry, `<${entry.name} xmlns:r="${RELATIONSHIPS}" r:id="${name}"/>`);
  }
  if (slides.length === 0) return { text: '' };
  parts[PRESENTATION] = Buffer.from(presentation.toString());
  parts[PRESENTATION_LINKS] = Buffer.from(
    decodeXml(parts[PRESENTATION_LINKS]).replace(/<\/(\w+:)?Relationships>/, `${breakLinks}$&`),
  );
  return joinSlides(anydocMarkdown({ bytes: pack(parts), extension: 'pptx' }), slides, inserts);
}

async function prepareSlide(
  parts: Parts,
  path: string,
  authors: Map<string, string>,
  inserts: Inserts,
): Promise<Slide> {
  const xml = decodeXml(parts[path]);
  if (!/<\/(\w+:)?sld>/.test(xml))
    return { isHidden: false, extras: ['[This slide is damaged. Open the file to see what is left of it.]'] };
  const links = [...linksOf(parts, path).values()];
  await repairPart(parts, path, inserts);
  for (const link of links) {
    if (link.type === 'notesSlide' || link.type === 'diagramData')
      await repairPart(parts, link.path, inserts);
  }
  const comments = links
    .filter(({ type }) => type === 'comments')
    .flatMap((link) => commentsIn(parts, link.path, authors));
  return { isHidden: /<(\w+:)?sld\s[^<>]*\bshow="(0|false)"/.test(xml), extras: comments };
}

/** PowerPoint has an older and a newer kind of comment, each with its own list of authors. */
function authorsOf(parts: Parts): Map<string, string> {
  const lists = ['ppt/commentAuthors.xml', 'ppt/authors.xml'].map((path) => parsePart(parts, path));
  return new Map(lists.flatMap(childrenOf).map(({ attribs }) => [attribs.id ?? '', attribs.name ?? '']));
}

function commentsIn(parts: Parts, path: string, authors: Map<string, string>): string[] {
  return elementsNamed(parsePart(parts, path), 'cm', 'reply').flatMap((element) => {
    const body = childrenOf(element).find(({ name }) => /:(text|txBody)$/.test(name));
    const text = shapeText(body) || textOf(body).trim();
    return text === '' ? [] : comment(authors.get(element.attribs.authorId ?? ''), text);
  });
}
