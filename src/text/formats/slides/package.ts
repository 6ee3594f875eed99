// Finding things in the XML parts of an Office package.
import { posix } from 'node:path';
import { DomUtils } from 'htmlparser2';
import type { Parts } from '../archive.js';
import { decodeXml, textOf, type XmlElement, XmlPart } from '../xml.js';

export interface Link {
  /** The last word of the relationship's type, such as `slide` or `comments`. */
  readonly type: string;
  readonly path: string;
  /** Only for what is outside the package. */
  readonly url: string | undefined;
}

/** The root element of a part, if there is such a part. */
export function parsePart(parts: Parts, path: string): XmlElement | undefined {
  return new XmlPart(decodeXml(parts[path])).elements[0];
}

/** The elements under `root` with one of these names, whatever their prefix. */
export function elementsNamed(root: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return DomUtils.findAll(
    ({ name }) => names.includes(name.slice(name.indexOf(':') + 1)),
    root?.children ?? [],
  );
}

/** The paragraphs of a shape, on one line. */
export function shapeText(shape: XmlElement | undefined): string {
  const paragraphs = elementsNamed(shape, 'p').map((paragraph) =>
    elementsNamed(paragraph, 't', 'br')
      .map((run) => (run.name.endsWith('br') ? ' ' : textOf(run)))
      .join(''),
  );
  return paragraphs.join(' ').trim();
}

/** The parts that a part refers to, by relationship id. */
export function linksOf(parts: Parts, path: string): Map<string, Link> {
  const { dir, base } = posix.parse(path);
  const relationships = parsePart(parts, posix.join(dir, '_rels', `${base}.rels`));
  const links = new Map<string, Link>();
  for (const { attribs } of elementsNamed(relationships, 'Relationship')) {
    const { Id: id = '', Type: type = '', Target: target = '' } = attribs;
    links.set(id, {
      type: posix.basename(type),
      path: posix.resolve('/', dir, target).slice(1),
      url: attribs.TargetMode === 'External' ? target : undefined,
    });
  }
  return links;
}

export function chartTitle(chart: XmlElement | undefined): string {
  // Axes have titles too.
  const title = elementsNamed(chart, 'title').find(({ parent }) =>
    (parent as XmlElement).name.endsWith('chart'),
  );
  return shapeText(title);
}
