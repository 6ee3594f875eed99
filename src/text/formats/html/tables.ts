import { cellsOf, renderGrid } from './grid.js';
import { block, type Context, joinBlocks, type Render } from './markup.js';
import { childElements, contains, type Element, findAll, type Node } from './tree.js';

const PAGE_STRUCTURE = /^(?:table|h[1-6]|pre)$/;
const TABLE = /^table$/;
const TABLE_PART = /^(?:tr|td|th|caption)$/;

export function renderTable(table: Element, context: Context, render: Render): string {
  const groups = rowGroups(table);
  const rows = groups.flat();
  const captions = findAll(table, /^caption$/, TABLE).flatMap(({ children }) => children);
  const above = block(render([...strayContent(table), ' ', ...captions], context), context);
  if (context.isOneLine || isLayout(rows)) {
    return above + rows.map((row) => rowAsText(row, context, render)).join('');
  }
  return above + renderGrid(groups, context, render);
}

/** In the order shown: a footer may be written before the body. */
function rowGroups(table: Element): Element[][] {
  const groups = new Map<Element, Element[]>();
  const footers: Element[][] = [];
  for (const part of findAll(table, /^(?:tr|t(?:head|body|foot)|td|th)$/, TABLE)) {
    const loose = groups.get(table) ?? [];
    if (part.name === 'tfoot') footers.push(rowsOf(part));
    else if (/^t(?:head|body)$/.test(part.name)) groups.set(part, rowsOf(part));
    else groups.set(table, addPart(loose, part));
  }
  return [...groups.values(), ...footers];
}

function rowsOf(group: Element): Element[] {
  return findAll(group, /^t[rdh]$/, TABLE).reduce(addPart, []);
}

/** Cells with no row around them get one. */
function addPart(rows: Element[], part: Element): Element[] {
  const last = rows.at(-1);
  if (part.name === 'tr') rows.push(part);
  else if (last?.name === 'implied-row') last.children.push(part);
  else rows.push({ name: 'implied-row', attributes: {}, children: [part] });
  return rows;
}

/** What stands between cells, which a browser shows above the table. */
function strayContent(parent: Element): Node[] {
  return parent.children.flatMap((child): Node[] => {
    if (typeof child === 'string' || child.name === 'table') return [child];
    if (/^(?:td|th|caption)$/.test(child.name)) return [];
    return child.name === 'tr' || contains(child, TABLE_PART) ? strayContent(child) : [child];
  });
}

/** Whether the table only arranges a page, as in most mail. */
function isLayout(rows: readonly Element[]): boolean {
  if (rows.some((row) => childElements(row).some(({ name }) => name === 'th'))) return false;
  const structured = rows.filter((row) => contains(row, PAGE_STRUCTURE)).length;
  const withColumns = rows.filter((row) => cellsOf(row).length > 1).length;
  return withColumns === 0 || (structured > 0 && withColumns <= 2 * structured && !isHeadedGrid(rows));
}

/** Word puts headings in the cells of a header row. */
function isHeadedGrid(rows: readonly Element[]): boolean {
  const [first, ...rest] = rows;
  if (!first || rest.length === 0 || cellsOf(first).length < 2 || contains(first, TABLE)) return false;
  return rest.every((row) => !contains(row, PAGE_STRUCTURE) && cellsOf(row).length > 1);
}

function rowAsText(row: Element, context: Context, render: Render): string {
  const cells = cellsOf(row);
  if (!context.isOneLine && (cells.length === 1 || contains(row, PAGE_STRUCTURE))) {
    return render([{ ...row, name: 'div', children: cells }], context);
  }
  const texts = cells.map((cell) => joinBlocks(render([cell], { ...context, isOneLine: true }), ' '));
  return block(texts.filter(Boolean).join('; '), context);
}
