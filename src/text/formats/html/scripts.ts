import { wrap } from './markup.js';

const NEVER_AN_EXPONENT = /^(?:st|nd|rd|th|er|re|ème|[®™©*†‡]+|\[.*\])$/;

/** Plain digits would run into the number before them: 10⁶ is not 106. */
export function asScript(script: 'sup' | 'sub', html: string, text: string): string {
  if (script === 'sub' && /^\d+$/.test(html)) {
    return html.replace(/\d/g, (digit) => String.fromCharCode(0x2080 + Number(digit)));
  }
  if (text === '' || NEVER_AN_EXPONENT.test(text)) return html;
  const sign = script === 'sup' ? '^' : '_';
  const isOneTerm = /^[-+−–]?[\p{L}\d.,]*$/u.test(text);
  return isOneTerm ? wrap(sign, html, '') : wrap(`${sign}(`, html, ')');
}
