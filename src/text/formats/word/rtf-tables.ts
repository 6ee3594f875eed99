// In RTF a table is a run of rows, each of which gives the edges of its own cells.
import { CELL_BORDER, MERGED } from './merged-cells.js';
import { toRtf } from './rtf-objects.js';

const TABLE_WORD =
  /\\\\|\\(trowd|trleft|clvmgf|clvmrg|cellx|cell|row|pard|par|intbl|nesttableprops|nestrow)(?![a-zA-Z])(-?\d+)? ?/g;
/** Far more than a page has room for. */
const MAX_EDGES = 256;

interface Table {
  left: number;
  readonly edges: Set<number>;
}

/** The settings of a row, which hold until the next are given. */
interface Layout {
  readonly table: Table;
  /** Where in the source its settings start. */
  readonly start: number;
  left: number;
  readonly cells: { right: number; merge: string }[];
}

/** Marks cells that are merged with the row above, and puts an empty cell before a row that starts further right. */
export function repairTables(rtf: string): string {
  return /\\(?:clvmrg|trleft)/.test(rtf) ? new TableRepairer(rtf).repair() : rtf;
}

/** A merge can cover old text, which no reader sees. */
export function withoutCoveredText(markdown: string): string {
  if (!markdown.includes(MERGED)) return markdown;
  const cells = markdown.split(CELL_BORDER);
  const isCovered = (cell: string): boolean => cell.includes(MERGED) && !cell.includes('\n');
  return cells.map((cell) => (isCovered(cell) ? ` ${MERGED} ` : cell)).join('|');
}

class TableRepairer {
  readonly #source: string;
  readonly #edits: { start: number; end: number; rtf: string }[] = [];
  readonly #layouts: Layout[] = [];
  readonly #rows: { start: number; layout: Layout }[] = [];
  #table: Table = { left: Infinity, edges: new Set() };
  #rowStart = 0;
  #cellEnds: number[] = [];
  #merge = '';
  /** The right edges of the merged cells in the row above. */
  #mergesAbove = new Set<number>();
  #isInTable = false;

  constructor(source: string) {
    this.#source = source;
  }

  repair(): string {
    let isNested = false;
    for (const { 0: token, 1: word, 2: number, index } of this.#source.matchAll(TABLE_WORD)) {
      if (word?.startsWith('nest')) isNested = word === 'nesttableprops';
      else if (word && !isNested) this.#controlWord(word, Number(number ?? 0), index, index + token.length);
    }
    this.#fillGaps();
    let result = '';
    let copiedTo = 0;
    for (const { start, end, rtf } of this.#edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.#source.slice(copiedTo, start) + rtf;
      copiedTo = end;
    }
    return result + this.#source.slice(copiedTo);
  }

  #controlWord(word: string, number: number, start: number, end: number): void {
    const layout = this.#layouts.at(-1);
    const isBeforeCells = this.#cellEnds.length === 0;
    if (word === 'pard' || word === 'intbl') this.#isInTable = word === 'intbl';
    if (word === 'par' && !this.#isInTable && isBeforeCells)
      this.#table = { left: Infinity, edges: new Set() };
    if (word === 'trowd') this.#layouts.push({ table: this.#table, start: end, left: 0, cells: [] });
    if (!layout) return;

    if (word === 'trleft' && layout.cells.length === 0) layout.left = number;
    if (word === 'clvmgf' || word === 'clvmrg') {
      this.#merge = word;
      this.#edits.push({ start, end, rtf: '' });
    } else if (word === 'cellx') {
      layout.cells.push({ right: number, merge: this.#merge });
      this.#merge = '';
      layout.table.left = Math.min(layout.table.left, layout.left);
      if (layout.table.edges.size < MAX_EDGES) layout.table.edges.add(number);
      if (isBeforeCells) this.#rowStart = end;
    } else if (word === 'cell') {
      if (isBeforeCells) this.#rows.push({ start: this.#rowStart, layout });
      this.#cellEnds.push(start);
    } else if (word === 'row') {
      this.#markMergedCells(layout);
      this.#cellEnds = [];
      this.#rowStart = end;
    }
  }

  #markMergedCells({ cells }: Layout): void {
    const merges = new Set<number>();
    for (const [index, end] of this.#cellEnds.entries()) {
      const cell = cells[index];
      if (!cell?.merge) continue;
      if (cell.merge === 'clvmrg' && this.#mergesAbove.has(cell.right)) this.#insert(end, toRtf(MERGED));
      merges.add(cell.right);
    }
    this.#mergesAbove = merges;
  }

  /** anydoc puts each row's first cell in the first column, wherever the row starts. */
  #fillGaps(): void {
    const indented = new Set<Layout>();
    for (const layout of this.#layouts) {
      const edge = startingEdge(layout);
      if (edge === layout.table.left) continue;
      indented.add(layout);
      this.#insert(layout.start, `\\cellx${edge} `);
    }
    for (const { start, layout } of this.#rows) {
      if (indented.has(layout)) this.#insert(start, String.raw`{\pard\intbl\cell}`);
    }
  }

  #insert(at: number, rtf: string): void {
    this.#edits.push({ start: at, end: at, rtf });
  }
}

/** The edge in its table that a row starts nearest to. Rows are often a little out of line. */
function startingEdge({ table, left, cells }: Layout): number {
  const firstRight = cells[0]?.right ?? -Infinity;
  let nearest = table.left;
  for (const edge of table.edges) {
    if (edge < firstRight && Math.abs(edge - left) < Math.abs(nearest - left)) nearest = edge;
  }
  return nearest;
}
