// anydoc reads charts too, but where a series has a gap it moves the later values under the wrong labels.
import { child, descendants, textOf, type XmlElement, XmlPart } from '../xml.js';

interface Column {
  readonly name: string;
  /** By the number of the point. */
  readonly values: ReadonlyMap<number, string>;
}

const MAX_CELLS = 5000;
/** Office counts days from the end of 1899. */
const DAYS_BEFORE_1970 = 25_569;
const DAY_MS = 86_400_000;

/** A chart's title, and its saved data with a header row. There are no rows if it has too many for a document. */
export function readChart(xml: string): { title: string; rows: string[][] } {
  const part = new XmlPart(xml);
  const heading = child(part.named('c:chart')[0], 'c:title');
  const title = heading ? descendants(heading, 'a:t', 'c:v').map(textOf).join('') : '';
  const hasUsualDates = !/<c:date1904(?: val="(?:1|true)")?\/>/.test(xml);

  const columns: Column[] = [];
  let lastLabels = '';
  for (const series of part.named('c:ser')) {
    const labels = child(series, 'c:cat') ?? child(series, 'c:xVal');
    // Series mostly share their labels.
    if (labels && textOf(labels) !== lastLabels)
      columns.push({ name: '', values: pointsOf(labels, hasUsualDates) });
    lastLabels = textOf(labels);
    const caption = child(series, 'c:tx');
    const name = caption ? descendants(caption, 'c:v').map(textOf).join(' ') : 'Value';
    columns.push({ name, values: pointsOf(child(series, 'c:val') ?? child(series, 'c:yVal'), false) });
  }

  const numbers = [...new Set(columns.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => a - b);
  if (numbers.length === 0 || numbers.length * columns.length > MAX_CELLS) return { title, rows: [] };
  const rows = numbers.map((number) => columns.map(({ values }) => values.get(number) ?? ''));
  return { title, rows: [columns.map(({ name }) => name), ...rows] };
}

function pointsOf(list: XmlElement | undefined, mayBeDates: boolean): Map<number, string> {
  const values = new Map<number, string>();
  if (!list) return values;
  const areDates = mayBeDates && /yy|dd|mmm|m\/d|d\/m/i.test(textOf(descendants(list, 'c:formatCode')[0]));
  for (const point of descendants(list, 'c:pt')) {
    const number = Number(point.attribs.idx);
    const saved = textOf(child(point, 'c:v'));
    const isDate = areDates && /^\d{1,6}$/.test(saved);
    const value = isDate
      ? new Date((Number(saved) - DAYS_BEFORE_1970) * DAY_MS).toISOString().slice(0, 10)
      : saved;
    // Labels can have several levels, such as a quarter and its year.
    values.set(number, values.has(number) ? `${values.get(number)} ${value}` : value);
  }
  return values;
}
