// Elements whose meaning is not in their text: form fields, pictures, frames and formulas.
import { oneLine } from '../../../support/format.js';
import { address, escapeHtml, note } from './markup.js';
import { childElements, type Element, findAll, type Node, textOf } from './tree.js';

/** In pixels. Anything smaller is an icon, a spacer or a tracker. */
const MIN_PICTURE_SIZE = 3;
const MIN_DRAWING_SIZE = 100;

export const WIDGETS = new Map<string, (element: Element) => string>([
  ['input', input],
  ['select', select],
  ['textarea', (element) => field(textOf(element))],
  ['progress', gauge],
  ['meter', gauge],
  ['img', picture],
  ['svg', drawing],
  ['math', formula],
  ['canvas', () => note('Drawing made by a script: open the page in a browser to see it')],
  ['iframe', (element) => embedded('Frame', element)],
  ['frame', (element) => embedded('Frame', element)],
  ['embed', (element) => embedded('Embedded object', element)],
  ['object', (element) => embedded('Embedded object', element)],
  ['video', (element) => embedded('Video', element)],
  ['audio', (element) => embedded('Audio', element)],
]);

function input({ attributes }: Element): string {
  const type = attributes.type?.toLowerCase();
  if (type === 'checkbox' || type === 'radio') return note('checked' in attributes ? 'x' : ' ');
  // A reader does not see what these hold.
  if (type === 'hidden' || type === 'password') return '';
  return field(attributes.value ?? '');
}

function select(element: Element): string {
  const options = findAll(element, /^option$/);
  const labelOf = (option: Element): string => oneLine(option.attributes.label ?? textOf(option));
  let chosen = options.filter(({ attributes }) => 'selected' in attributes);
  if (!('multiple' in element.attributes))
    chosen = chosen.length > 0 ? chosen.slice(-1) : options.slice(0, 1);
  return field(chosen.map(labelOf).join(', '));
}

function gauge({ attributes: { value, max = '1' } }: Element): string {
  return value ? field(`${value} of ${max}`) : '';
}

function field(value: string): string {
  return ` ${escapeHtml(value.trim())} `;
}

function isTiny({ attributes: { width, height } }: Element): boolean {
  return [width, height].some((size) => Number.parseFloat(size ?? '') < MIN_PICTURE_SIZE);
}

function picture(element: Element): string {
  const { alt, title, src = '' } = element.attributes;
  const description = oneLine(alt || title || '');
  const source = address(element.attributes['data-src'] ?? src);
  if (!description && isTiny(element)) return '';
  // An empty `alt` is the author's word that the picture says nothing.
  if (description || alt !== undefined)
    return `<img src="${escapeHtml(source)}" alt="${escapeHtml(description)}">`;
  const where = /^(?:embedded$|cid:|$)/.test(source) ? 'open the document to see it' : `see ${source}`;
  return note(`Picture with no description: ${where}`);
}

function drawing(element: Element): string {
  const labels = findAll(element, /^(?:text|foreignobject)$/i).map((label) => oneLine(spacedText(label)));
  if (labels.length > 0) return note(`Drawing, of which only the labels are given: ${labels.join('; ')}`);
  if (!(Number(element.attributes.width?.replace('px', '')) >= MIN_DRAWING_SIZE)) {
    return field(
      findAll(element, /^title$/)
        .map(textOf)
        .join(' '),
    );
  }
  return note('Drawing with no text: open the page in a browser to see it');
}

function spacedText(node: Node): string {
  return typeof node === 'string' ? node : node.children.map(spacedText).join(' ');
}

function embedded(kind: string, element: Element): string {
  if (isTiny(element)) return '';
  const { src, data, title } = element.attributes;
  const source = address(src ?? data ?? findAll(element, /^source$/)[0]?.attributes.src ?? '');
  const where = /^(?:embedded$|about:|$)/.test(source)
    ? 'open the page in a browser to see it'
    : `see ${source}`;
  return note(`${kind}${title ? ` "${oneLine(title)}"` : ''}, not shown here: ${where}`);
}

function formula(element: Element): string {
  const tex = findAll(element, /^annotation$/).find(({ attributes }) =>
    /tex/i.test(attributes.encoding ?? ''),
  );
  const source = tex ? textOf(tex) : (element.attributes.alttext ?? linearFormula(element));
  return ` <code>${escapeHtml(oneLine(source))}</code> `;
}

/** MathML on one line, with the signs that its layout stands for. */
function linearFormula(element: Element): string {
  if (element.name.startsWith('annotation')) return '';
  const parts = childElements(element).map(linearFormula);
  if (parts.length === 0) return textOf(element).trim();
  const [first, second, third] = parts.map((part) => (/^[\p{L}\d.]+$|^.$/u.test(part) ? part : `(${part})`));
  switch (element.name) {
    case 'mfrac':
      return `(${first}/${second})`;
    case 'msup':
    case 'mover':
      return `${first}^${second} `;
    case 'msub':
    case 'munder':
      return `${first}_${second} `;
    case 'msubsup':
    case 'munderover':
      return `${first}_${second}^${third} `;
    case 'msqrt':
      return `√(${parts.join('')})`;
    case 'mroot':
      return `${first}^(1/${second})`;
    case 'mfenced':
    case 'mtable':
    case 'mtr':
      return `(${parts.join(', ')})`;
    default:
      return parts.join('').trim();
  }
}
