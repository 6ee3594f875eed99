import { LOWERED, type Look, RAISED } from './marks.js';

/** What holds inside a pair of braces. A group starts with the settings of the one around it. */
export interface Group extends Look {
  deleted?: boolean;
  /** How many characters follow each `\u` for readers that don't know Unicode. */
  fallbackLength: number;
  /** It holds settings or data, not the document's words. */
  isData?: boolean;
  /** Its paragraphs are run together, to fit in a note. */
  isNote?: boolean;
  isInObject?: boolean;
  /** The next three are the group's own. `kind` is its first control word. */
  kind: string | undefined;
  sourceStart: number;
  outputStart: number;
}

/** Follows the control words that change how text is read. */
export function applySetting(group: Group, word: string, number: string | undefined): void {
  const isOn = number !== '0';
  if (word === 'plain') Object.assign(group, { hidden: false, deleted: false, shift: '', font: undefined });
  else if (word === 'uc') group.fallbackLength = Number(number ?? 1);
  else if (word === 'deleted' || word === 'mvf') group.deleted = isOn;
  else if (word === 'v') group.hidden = isOn;
  else if (word === 'super' || word === 'sub') group.shift = word === 'super' ? RAISED : LOWERED;
  else if (word === 'nosupersub') group.shift = '';
  else if (word === 'up' && Number(number ?? 6) >= 6) group.shift = RAISED;
  else if (word === 'up' && !isOn) group.shift = '';
}
