import type { DocumentText } from '../document-text.js';
import { anydocMarkdown } from './anydoc.js';
import type { Source } from './format.js';
import { labelSpeakerNotes } from './slides/deck.js';
import { finish } from './word/marks.js';

/** The library gives the bare text of all the slides, with no sign of where any of these were. */
const LOSSES =
  '[Old PowerPoint format: slides are not numbered or marked as hidden, and table cells come one by one. ' +
  'Pictures, charts, comments and link addresses are missing. Superscripts and symbol fonts read as plain ' +
  'characters (10^6 as 106, µg as mg). Save it as .pptx to get all of these.]';

export function convert(source: Source): DocumentText {
  // A lone asterisk stands for the number of a page of speaker notes.
  const markdown = anydocMarkdown(source).replace(/(\n>)?\n> \\\*$/gm, '');
  if (markdown.trim() === '') return { text: '' };
  return { text: `${LOSSES}\n\n${finish(labelSpeakerNotes(markdown))}` };
}
