import { block, type Context, type Render } from './markup.js';
import { childElements, type Element } from './tree.js';

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_ROMAN = 3999;
const STYLED_TYPE = /list-style(?:-type)?\s*:[^;]{0,100}?(lower|upper)-(alpha|latin|roman)/;

/** Items keep the numbers that a reader sees, since the text may refer to them. */
export function renderList(list: Element, context: Context, render: Render): string {
  const { start = '' } = list.attributes;
  const type = typeOf(list);
  const items = childElements(list).filter(({ name }) => name === 'li');
  const step = 'reversed' in list.attributes ? -1 : 1;
  const first = integerOr(start, step === 1 ? 1 : items.length);
  const isNumbered = list.name === 'ol';
  const countsPlainly =
    type === '1' && step === 1 && first >= 0 && items.every(({ attributes }) => !attributes.value);
  const needsLabels = isNumbered && (context.isOneLine || !countsPlainly);

  let number = first - step;
  let above = '';
  const rendered: string[] = [];
  for (const child of list.children) {
    if (typeof child === 'string' || child.name !== 'li') {
      const stray = render([child], context);
      // Editors put a sublist after its item, not in it.
      if (stray.trim() === '') continue;
      if (rendered.length === 0) above += block(stray, context);
      else rendered[rendered.length - 1] += block(stray, context);
      continue;
    }
    number = integerOr(child.attributes.value ?? '', number + step);
    const label = needsLabels ? [`(${labelOf(number, type)}) `] : [];
    rendered.push(render([{ ...child, name: 'span', children: [...label, ...child.children] }], context));
  }
  const html = rendered.map((item) => block(item, context, 'li')).join('');
  if (context.isOneLine) return above + block(html, context);
  const isOrdered = isNumbered && !needsLabels;
  return above + (isOrdered ? `<ol start="${first}">${html}</ol>` : `<ul>${html}</ul>`);
}

/** As the `type` attribute spells it, though the list's own style wins. */
function typeOf({ attributes }: Element): string {
  const [, size, kind] = STYLED_TYPE.exec(attributes.style?.toLowerCase() ?? '') ?? [];
  if (!kind) return attributes.type ?? '1';
  const type = kind === 'roman' ? 'i' : 'a';
  return size === 'upper' ? type.toUpperCase() : type;
}

function integerOr(text: string, fallback: number): number {
  const number = Number.parseInt(text, 10);
  return Number.isSafeInteger(number) ? number : fallback;
}

function labelOf(number: number, type: string): string {
  if (number < 1 || number > MAX_ROMAN || !/^[ai]$/i.test(type)) return String(number);
  const label = type.toLowerCase() === 'a' ? letters(number) : roman(number);
  return type === type.toLowerCase() ? label : label.toUpperCase();
}

function letters(number: number): string {
  if (number === 0) return '';
  return letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}

function roman(number: number): string {
  const largest = ROMAN.find(([, value]) => value <= number);
  return largest ? largest[0] + roman(number - largest[1]) : '';
}
