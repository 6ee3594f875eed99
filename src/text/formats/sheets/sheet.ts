import type { Range } from '@e965/xlsx';
import { oneLine } from '../../../support/format.js';

export const KIND = 'a spreadsheet';

export interface Cell {
  /** What the cell shows, with its link and comments. Never empty. */
  readonly text: string;
  /** Dates count too. */
  readonly isNumber: boolean;
}

export interface Row {
  /** From 0. */
  readonly index: number;
  /** By column. Empty cells are holes. */
  readonly cells: (Cell | undefined)[];
}

/** A sheet, whatever format it came from. */
export interface Sheet {
  readonly name: string;
  /** The rows that hold something, in order. */
  readonly rows: readonly Row[];
  /** By the row in which they start. */
  readonly merges: ReadonlyMap<number, readonly Range[]>;
  /** The row that has the filter buttons. */
  readonly filterRow: number | undefined;
  isHidden: boolean;
  isRowHidden: (index: number) => boolean;
  isColumnHidden: (index: number) => boolean;
  /** Paragraphs about what lies on top of the cells: charts, pictures and text boxes. */
  readonly notes: string[];
}

export function drawingNote(kind: 'Chart' | 'Picture' | 'Embedded object', label = ''): string {
  const name = oneLine(label);
  return `[${kind}${name ? `: ${name}` : ''}. Open the file to see it.]`;
}

export function textBoxNote(text: string): string {
  return `[Text box: ${oneLine(text)}]`;
}
