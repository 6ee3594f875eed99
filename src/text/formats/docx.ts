import { posix } from 'node:path';
import { oneLine } from '../../support/format.js';
import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import { type Parts, pack } from './archive.js';
import type { Source } from './format.js';
import { chunkText } from './word/docx-chunks.js';
import { NumberedStyles, repairNumbering } from './word/docx-lists.js';
import { isOn, Looks } from './word/docx-looks.js';
import { type Context, repairPart, wordsIn } from './word/docx-repair.js';
import { type Aside, comment, finish, PLACEHOLDER } from './word/marks.js';
import { isZip, unpackText } from './word/package.js';
import { child, childrenOf, decodeXml, XmlPart } from './xml.js';

/** A part that another refers to. */
interface Relation {
  readonly id: string;
  readonly type: string;
  readonly path: string;
}

export async function convert(source: Source): Promise<DocumentText> {
  // An encrypted document is no archive. anydoc tells it from a damaged one.
  if (!isZip(source.bytes)) return { text: anydocMarkdown({ ...source, extension: 'docx' }) };
  return convertPackage(source);
}

/** `share` is the part of the size limits that a document inside another may use. */
async function convertPackage({ bytes }: Source, share?: number): Promise<DocumentText> {
  const parts = unpackText(bytes, 'a Word document', share);
  const main =
    relationsOf(parts, '').find(({ type }) => type === 'officeDocument')?.path ?? 'word/document.xml';
  const relations = relationsOf(parts, main);
  const pathOf = (wanted: string): string => relations.find(({ type }) => type === wanted)?.path ?? '';
  const read = (path: string): string => withUsualPrefix(decodeXml(parts[path]));

  const paths = new Map<string | undefined, string>(relations.map(({ id, path }) => [id, path]));
  const takeRelated = (id: string | undefined): string => {
    const path = paths.get(id) ?? '';
    const xml = read(path);
    delete parts[path];
    return xml;
  };
  const styles = read(pathOf('styles'));
  const context: Context = {
    looks: new Looks(styles),
    numberedStyles: new NumberedStyles(styles),
    comments: new Map(),
    takeRelated,
  };
  const parseRepaired = (xml: string): XmlPart => new XmlPart(repairPart(xml, context));
  for (const each of parseRepaired(read(pathOf('comments'))).named('w:comment')) {
    context.comments.set(each.attribs['w:id'] ?? '', comment(each.attribs['w:author'], wordsIn(each)));
  }
  const asides: Aside[] = [];
  const shown = shownMargins(read(main), read(pathOf('settings')));
  for (const { id, type } of relations) {
    const [root] = shown.has(id) ? parseRepaired(takeRelated(id)).elements : [];
    if (root) asides.push({ label: type === 'header' ? 'Header' : 'Footer', text: wordsIn(root) });
  }
  for (const path of [main, pathOf('footnotes'), pathOf('endnotes')]) {
    if (parts[path]) parts[path] = Buffer.from(repairPart(read(path), context));
  }
  const numbering = pathOf('numbering');
  if (parts[numbering]) parts[numbering] = Buffer.from(repairNumbering(read(numbering)));

  const markdown = anydocMarkdown({ bytes: pack(parts), extension: 'docx' });
  const merged = await withChunks(markdown, parts, relations, share !== undefined);
  return { text: finish(merged, asides) };
}

function relationsOf(parts: Parts, path: string): Relation[] {
  const { dir, base } = posix.parse(path);
  const part = new XmlPart(decodeXml(parts[posix.join(dir, '_rels', `${base}.rels`)]));
  return childrenOf(part.elements[0]).map(({ attribs: { Id = '', Type = '', Target = '' } }) => ({
    id: Id,
    type: posix.basename(Type),
    path: posix.resolve('/', dir, Target).slice(1),
  }));
}

/** Some XML libraries rename `w:` to the likes of `ns0:`. */
function withUsualPrefix(xml: string): string {
  const prefix = /xmlns:(\w+)="http:\/\/schemas.openxmlformats.org\/wordprocessingml\/2006\/main"/.exec(
    xml,
  )?.[1];
  if (!prefix || xml.includes('xmlns:w=')) return xml;
  return xml
    .replaceAll(`xmlns:${prefix}=`, 'xmlns:w=')
    .replace(new RegExp(`(?<=[</\\s])${prefix}:`, 'g'), 'w:');
}

/** The ids of the headers and footers in use. Those for first and even pages stay in the file when switched off. */
function shownMargins(documentXml: string, settingsXml: string): Set<string> {
  const switches = /<w:evenAndOddHeaders\b[^<>]*>/.exec(settingsXml)?.[0] ?? '';
  const hasEvenPages = isOn(new XmlPart(switches).elements[0]);
  const tags = documentXml.match(/<\/?w:(?:sectPr|headerReference|footerReference|titlePg)\b[^<>]*>/g) ?? [];
  const sections = new XmlPart(tags.join('')).named('w:sectPr');
  // A section takes over the previous one's headers, so any section can show a first-page header.
  const hasFirstPage = sections.some((section) => isOn(child(section, 'w:titlePg')));
  const ids = new Set<string>();
  for (const { attribs } of sections.flatMap(childrenOf)) {
    const pages = attribs['w:type'];
    const isOff = (pages === 'even' && !hasEvenPages) || (pages === 'first' && !hasFirstPage);
    if (attribs['r:id'] && !isOff) ids.add(attribs['r:id']);
  }
  return ids;
}

/** Puts the text of each inserted file in the place that was kept for it. */
async function withChunks(
  markdown: string,
  parts: Parts,
  relations: Relation[],
  isNested: boolean,
): Promise<string> {
  const pieces = markdown.split(PLACEHOLDER);
  const paths = new Map(relations.map(({ id, path }) => [Buffer.from(id).toString('hex'), path]));
  const share = 2 / pieces.length;
  const convertDocx = isNested ? undefined : (inner: Source) => convertPackage(inner, share);
  for (let index = 1; index < pieces.length; index += 2) {
    const path = paths.get(pieces[index] ?? '') ?? '';
    const text = (await chunkText(path, parts[path], convertDocx)).trim();
    // Each file is converted once, however often it is named.
    delete parts[path];
    const startsLine = /(?:^|\n)$/.test(pieces[index - 1]?.slice(-1) ?? '');
    pieces[index] = startsLine ? text : oneLine(text).replaceAll('|', '\\|');
  }
  return pieces.join('');
}
