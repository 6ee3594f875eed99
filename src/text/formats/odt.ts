import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import { type Parts, pack } from './archive.js';
import { encrypted, type Source } from './format.js';
import { type Aside, finish } from './word/marks.js';
import { Looks } from './word/odt-looks.js';
import { Repairer } from './word/odt-repair.js';
import { unpackText } from './word/package.js';
import { childrenOf, decodeXml, XmlPart } from './xml.js';

export function convert({ bytes }: Source): DocumentText {
  const parts = unpackText(bytes, 'an OpenDocument text');
  if (decodeXml(parts['META-INF/manifest.xml']).includes(':encryption-data')) throw encrypted();
  const asides = repairContent(parts);
  return { text: finish(anydocMarkdown({ bytes: pack(parts), extension: 'odt' }), asides) };
}

/** Also gives the headers and footers. Its trees are freed before anydoc runs, which is very slow beside a large heap. */
function repairContent(parts: Parts): Aside[] {
  const styles = new XmlPart(decodeXml(parts['styles.xml']));
  const content = new XmlPart(decodeXml(parts['content.xml']));
  const [body] = content.named('office:body');
  if (body) {
    new Repairer(content, new Looks(styles, content), parts).repair(body);
    parts['content.xml'] = Buffer.from(content.toString());
  }
  return marginsOf(styles, content, new Repairer(styles, new Looks(styles), parts));
}

/** The headers and footers of the page styles in use. A template may define many more. */
function marginsOf(styles: XmlPart, content: XmlPart, repairer: Repairer): Aside[] {
  const pages = styles.named('style:master-page');
  const used = new Set([pages[0]?.attribs['style:name'], 'Standard']);
  for (const { attribs } of [...content.elements, ...styles.elements])
    used.add(attribs['style:master-page-name']);
  const nextPages = new Map(
    pages.map(({ attribs }) => [attribs['style:name'], attribs['style:next-style-name']]),
  );
  for (const name of used) used.add(nextPages.get(name));
  return pages
    .filter(({ attribs }) => used.has(attribs['style:name']))
    .flatMap(childrenOf)
    .filter(({ name, attribs }) => /:(?:header|footer)/.test(name) && attribs['style:display'] !== 'false')
    .map((margin) => ({
      label: margin.name.includes('header') ? 'Header' : 'Footer',
      text: repairer.wordsIn(margin),
    }));
}
