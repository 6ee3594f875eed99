// A chart holds a copy of its numbers. anydoc shows them without their format, so that dates read 45720.
import { unseen } from '../word/marks.js';
import { childrenOf, textOf, type XmlElement } from '../xml.js';
import { chartMarkdown } from './deck.js';
import { chartTitle, elementsNamed, shapeText } from './package.js';

/** Texts by the number of their point. */
type Points = Map<number, string>;

interface Series {
  readonly name: string;
  readonly labels: Points;
  readonly values: Points;
  readonly sizes: Points;
}

export async function chartText(chart: XmlElement | undefined): Promise<string> {
  const series: Series[] = [];
  for (const [index, element] of elementsNamed(chart, 'ser').entries()) {
    const label = childrenOf(element).find(({ name }) => /(^|:)tx$/.test(name));
    series.push({
      name: elementsNamed(label, 'v').map(textOf).join(' ') || `Series ${index + 1}`,
      labels: await pointsOf(elementsNamed(element, 'cat', 'xVal')[0]),
      values: await pointsOf(elementsNamed(element, 'val', 'yVal').at(-1)),
      sizes: await pointsOf(elementsNamed(element, 'bubbleSize')[0]),
    });
  }
  const title = chartTitle(chart);
  const [first] = series;
  if (!first || series.every(({ values }) => values.size === 0)) return unseen('Chart', title);

  // The titles of the axes often hold the unit.
  const axes = elementsNamed(chart, 'catAx', 'dateAx', 'valAx').map((axis) =>
    shapeText(elementsNamed(axis, 'title')[0]),
  );
  const axisNames = axes.filter(Boolean).join(', ');
  const caption = axisNames ? `${title} (axes: ${axisNames})`.trim() : title;
  const sharedLabels = [...first.labels].join();
  if (series.every(({ labels, sizes }) => sizes.size === 0 && [...labels].join() === sharedLabels)) {
    const points = new Set([...first.labels.keys(), ...series.flatMap(({ values }) => [...values.keys()])]);
    const rows = [...points]
      .sort((a, b) => a - b)
      .map((point) => [
        first.labels.get(point) ?? `${point + 1}`,
        ...series.map(({ values }) => values.get(point) ?? ''),
      ]);
    return chartMarkdown(caption, [['', ...series.map(({ name }) => name)], ...rows]);
  }
  const hasSizes = series.some(({ sizes }) => sizes.size > 0);
  const rows = series.flatMap(({ name, labels, values, sizes }) =>
    [...values].map(([point, value]) => [
      name,
      labels.get(point) ?? `${point + 1}`,
      value,
      sizes.get(point) ?? '',
    ]),
  );
  const table = [['Series', 'X', 'Y', 'Size'], ...rows];
  return chartMarkdown(caption, hasSizes ? table : table.map((row) => row.slice(0, -1)));
}

async function pointsOf(source: XmlElement | undefined): Promise<Points> {
  const isNumeric = elementsNamed(source, 'numCache', 'numLit').length > 0;
  const show = isNumeric ? await numberFormatter(source) : (text: string) => text;
  const read = (parent: XmlElement | undefined): Points =>
    new Map(
      elementsNamed(parent, 'pt').map((point) => [Number(point.attribs.idx), show(textOf(point).trim())]),
    );
  const [innermost = source, ...groupLevels] = elementsNamed(source, 'lvl');
  const points = read(innermost);
  // A group, such as a year over its quarters, is named only at its first point.
  for (const groups of groupLevels.map(read)) {
    let group = '';
    for (const [point, label] of points) {
      group = groups.get(point) ?? group;
      points.set(point, `${group} ${label}`);
    }
  }
  return points;
}

async function numberFormatter(source: XmlElement | undefined): Promise<(text: string) => string> {
  const format = textOf(elementsNamed(source, 'formatCode')[0]);
  let show = (value: number): string => String(Number(value.toPrecision(15)));
  // Formats need the spreadsheet library, which is slow to load.
  if (format !== '' && format !== 'General') {
    const { numberText } = await import('../sheets/numbers.js');
    show = (value) => numberText(value, { z: format }, { date1904: false, isOpenDocument: false });
  }
  return (text) => (text !== '' && Number.isFinite(Number(text)) ? show(Number(text)) : text);
}
