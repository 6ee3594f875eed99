import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import type { Source } from './format.js';
import { type Aside, finish, PLACEHOLDER } from './word/marks.js';
import { RtfRepairer } from './word/rtf-repair.js';
import { repairTables, withoutCoveredText } from './word/rtf-tables.js';

const MARGIN = new RegExp(`${PLACEHOLDER}(Header|Footer)([^${PLACEHOLDER}]*)${PLACEHOLDER}\\n*`, 'g');

export function convert({ bytes, extension }: Source): DocumentText {
  // Latin-1 keeps each byte as it is. anydoc knows the real code pages.
  const repaired = new RtfRepairer(Buffer.from(bytes).toString('latin1')).repair();
  const markdown = anydocMarkdown({ bytes: Buffer.from(repairTables(repaired), 'latin1'), extension });
  const asides: Aside[] = [];
  const body = markdown.replace(MARGIN, (_, label: string, text: string) => {
    asides.push({ label, text });
    return '';
  });
  return { text: finish(withoutCoveredText(body), asides) };
}
