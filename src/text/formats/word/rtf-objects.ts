// Pictures, shapes and form fields are groups of settings in RTF. These functions are given such a group's source.
import { checkBox, embeddedObject, unseen } from './marks.js';

export function escapeRtf(text: string): string {
  return text.replace(/[^ -~]|[\\{}]/g, (character) => {
    const signedCode = (character.charCodeAt(0) << 16) >> 16;
    return `\\u${signedCode}?`;
  });
}

/** Text as RTF, in a group of its own so that it leaves the settings around it alone. */
export function toRtf(text: string): string {
  return `{\\uc1 ${escapeRtf(text)}}`;
}

/** What stands in for the words that a setting holds, which are RTF already and are passed on as they are. */
const WORDS = '\0';

function withWords(note: string, words: string): string {
  const [before = '', after = ''] = note.split(WORDS);
  return `${toRtf(before)}{${words}}${toRtf(after)}`;
}

function property(group: string, name: string): string {
  const pattern = new RegExp(String.raw`\{\\sn ${name}\}\s*\{\\sv ?((?:[^{}\\]|\\[^]){0,2000})\}`);
  return pattern.exec(group)?.[1]?.trim() ?? '';
}

/** RTF to put before a picture, shape or object, for what anydoc will not show of it. */
export function objectNote(kind: string, group: string): string {
  if (kind === 'object') return toRtf(embeddedObject(/\\objclass ([\w.]{1,60})/.exec(group)?.[1]));
  const wordArt = property(group, 'gtextUNICODE');
  if (wordArt) return `{ ${wordArt} }`;
  const description = property(group, 'wzDescription');
  const isPicture = /\\pict\b/.test(group);
  if (group.includes('\\shptxt') || (!isPicture && !description && kind !== 'shpgrp')) return '';
  const what = isPicture ? 'Picture' : 'Drawing';
  return description ? withWords(unseen(what, WORDS), description.replace(/\.$/, '')) : toRtf(unseen(what));
}

/** Word writes this for a field that still has its default value. */
const UNCHANGED = 25;

/** RTF to put in place of a field whose value is in its settings, or undefined for any other field. */
export function fieldValue(group: string): string | undefined {
  if (group.includes('\\field', '{\\field'.length + 4)) return undefined;
  const result = /\\ffres(\d+)/.exec(group)?.[1];
  const fallback = /\\ffdefres(\d+)/.exec(group)?.[1];
  const value = result === undefined || Number(result) === UNCHANGED ? fallback : result;
  if (group.includes('FORMCHECKBOX')) {
    return toRtf(
      group.includes('\\formfield') ? checkBox(value === '1') : unseen('Check box, state unknown'),
    );
  }
  if (!group.includes('FORMDROPDOWN')) return undefined;
  const entries = [...group.matchAll(/\\ffl ([^{}]*)/g)];
  const chosen = entries[Number(value ?? 0)]?.[1];
  return chosen === undefined ? undefined : `{${chosen}}`;
}

/** The character that a SYMBOL field draws. */
export function symbolField(group: string): { code: number; font: string } | undefined {
  const [, code, font] = /^[^]{0,600}?\bSYMBOL +(\w+) +\\\\f +"([^"]{1,40})"/.exec(group) ?? [];
  return font && Number(code) > 0 ? { code: Number(code), font } : undefined;
}
