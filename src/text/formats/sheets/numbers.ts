import type { CellObject } from '@e965/xlsx';
import { exact, formatted } from './number-format.js';

export interface NumberStyle {
  /** Days count from 1904, as on old Macs. */
  readonly date1904: boolean;
  /** Such a file stores the text that each cell shows. */
  readonly isOpenDocument: boolean;
}

const SECONDS_PER_DAY = 86_400;
const LAST_DAY = 2_958_465;
/** Quoted text, escaped characters, padding, colours and locales. Elapsed time, as in `[h]`, stays. */
const LITERALS = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^[\]]*\]|general|am\/pm|a\/p/gi;

/** A number as its cell shows it, but dates in ISO form, and no digits lost to a narrow column. */
export function numberText(value: number, cell: Pick<CellObject, 'z' | 'w'>, style: NumberStyle): string {
  if (!Number.isFinite(value)) return '[Unreadable number]';
  const shown = cell.w?.trim() ?? '';
  const format = formatOf(cell);
  if (format === 'General') {
    // In OpenDocument a format can come from the column, and then only the shown text tells of it.
    const isShortened = /^#*$|E[+-]\d|^-?[\d.,]{10,}$/.test(shown) && !/^0\d|[.,].*[.,]/.test(shown);
    // For the first cell of a built-in currency or time format, SheetJS gives the shown text but not the format.
    const hasUnnamedFormat = style.isOpenDocument || (cell.z === undefined && /[$:%(]/.test(shown));
    return hasUnnamedFormat && !isShortened ? withSign(shown, value) : exact(value);
  }
  const codes = format.replace(LITERALS, '').toLowerCase();
  const date = isoDate(value, codes, shown, style);
  if (date) return date;
  const text = style.isOpenDocument ? shown : formatted(value, format, style.date1904);
  if (/^#*$/.test(text)) return exact(value);
  // In `3 under` or `33.9S` a word stands for the sign, and a minus would turn it round.
  const hasOwnSign =
    !style.isOpenDocument &&
    withSign(text, value) !== text &&
    text !== formatted(-value, format, style.date1904);
  if (hasOwnSign) return `${text} [${exact(value)}]`;
  // A format can show thousands or millions, as a comma after its digits does.
  const isPlain = /\d/.test(text) && !/[dehmsy]/.test(codes);
  const hasFewerDigits = isPlain && Number(text.replace(/\D/g, '')) < Math.abs(value) / 100;
  const isScaled = /[0#],(?![0#?])/.test(codes) || hasFewerDigits;
  return isScaled ? `${withSign(text, value)} [${exact(value)}]` : withSign(text, value);
}

function formatOf({ z, w }: Pick<CellObject, 'z' | 'w'>): string {
  if (typeof z === 'string') return /^(general|@|)$/i.test(z) ? 'General' : z;
  // SheetJS applies the built-in East Asian date formats without naming them.
  return /^\d+\/\d+\/\d+$/.test(w ?? '') ? 'm/d/yy' : 'General';
}

/** Some formats mark a negative number only by its colour. */
function withSign(text: string, value: number): string {
  const hasLostSign = value < 0 && /[1-9]/.test(text) && !/[-−(▼▲△↓]|\b[CD]R\b/i.test(text);
  return hasLostSign ? `-${text}` : text;
}

/** 03/04/25 is another day in each country, so a date is always given as 2025-03-04. */
function isoDate(value: number, codes: string, shown: string, style: NumberStyle): string | undefined {
  const hasDay = /(?<!d)dd?(?!d)/.test(codes);
  const isDate = codes.includes('m') && (hasDay || codes.includes('y'));
  if (!isDate || Math.abs(value) > LAST_DAY) return undefined;
  // Excel counts a 29 February 1900 that never was.
  const isBeforeLeapDay = !style.date1904 && value < 60 && (value >= 1 || style.isOpenDocument);
  const days = isBeforeLeapDay ? value + 1 : value;
  const epoch = style.date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const iso = new Date(epoch + Math.round(days * SECONDS_PER_DAY * 1000)).toISOString();
  if (!hasDay) return iso.slice(0, 7);
  const hasTime = codes.includes('h') || (style.isOpenDocument && shown.includes(':'));
  if (!hasTime) return iso.slice(0, 10);
  const hasSeconds = codes.includes('s') || /:\d\d:/.test(shown);
  const secondsEnd = codes.includes('s.0') ? 23 : 19;
  return `${iso.slice(0, 10)} ${iso.slice(11, hasSeconds ? secondsEnd : 16)}`;
}
