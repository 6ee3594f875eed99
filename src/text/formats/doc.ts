import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import type { Source } from './format.js';
import { applyEdits } from './word/doc-edits.js';
import { DocFile } from './word/doc-file.js';
import { DocRepairer } from './word/doc-repair.js';
import { finish } from './word/marks.js';

const NOT_REPAIRED =
  '[The formatting of this file could not be read. Deleted text may show, and superscripts, symbols, comments and headers may be lost. Save it as .docx to see them.]';

export function convert(source: Source): DocumentText {
  // First as it is, so that only a sound file that is not encrypted gets to the repairs.
  const markdown = anydocMarkdown(source);
  try {
    const file = new DocFile(source.bytes);
    const repairer = new DocRepairer(file);
    const asides = repairer.asides();
    return { text: finish(anydocMarkdown({ ...source, bytes: applyEdits(file, repairer.edits()) }), asides) };
  } catch {
    return { text: `${NOT_REPAIRED}\n\n${finish(markdown)}` };
  }
}
