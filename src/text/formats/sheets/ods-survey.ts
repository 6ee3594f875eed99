// One pass over an OpenDocument spreadsheet, for what SheetJS overlooks or misreads.
import { Parser } from 'htmlparser2';
import { damaged } from '../format.js';
import { escapeXml } from '../xml.js';
import { inFont, isTelling } from './fonts.js';
import { Styles } from './ods-styles.js';
import { drawingNote, KIND, textBoxNote } from './sheet.js';
import { SizeBudget } from './size.js';

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface SheetSurvey {
  readonly name: string;
  readonly isHidden: boolean;
  readonly hiddenRows: Span[];
  readonly hiddenColumns: Span[];
  readonly notes: string[];
}

type Attributes = Record<string, string>;

/** Gives the XML without its drawings, which SheetJS mixes into the cells, and with text as its font shows it. */
export function surveyContent(xml: string, manifest: string): { xml: string; sheets: SheetSurvey[] } {
  if (!xml.slice(-200).includes('</office:document-content>')) throw damaged(KIND);
  const survey = new Survey(xml, manifest);
  survey.parser.end(xml);
  return { xml: survey.repairedXml(), sheets: survey.sheets };
}

class Survey {
  readonly sheets: SheetSurvey[] = [];
  readonly parser = new Parser(
    {
      onopentag: (name, attributes) => this.#open(name, attributes),
      ontext: (text) => this.#text(text),
      onclosetag: (name) => this.#close(name),
    },
    { xmlMode: true },
  );
  readonly #xml: string;
  readonly #manifest: string;
  readonly #budget = new SizeBudget();
  readonly #styles = new Styles();
  readonly #pieces: string[] = [];
  #copiedTo = 0;
  #rows = 0;
  #columns = 0;
  #rowRepeats = 1;
  #cell = { repeats: 1, isFilled: false, hasValue: false };
  #drawing:
    | { start: number; depth: number; text: string; kind?: Parameters<typeof drawingNote>[0] }
    | undefined;

  constructor(xml: string, manifest: string) {
    this.#xml = xml;
    this.#manifest = manifest;
  }

  repairedXml(): string {
    return this.#pieces.join('') + this.#xml.slice(this.#copiedTo);
  }

  #replace(start: number, end: number, text: string): void {
    this.#pieces.push(this.#xml.slice(this.#copiedTo, start), text);
    this.#copiedTo = end;
  }

  #open(name: string, attributes: Attributes): void {
    const after = this.parser.endIndex + 1;
    if (name.startsWith('draw:')) this.#drawing ??= { start: this.parser.startIndex, depth: 0, text: '' };
    if (this.#drawing) {
      this.#drawing.depth++;
      if (name === 'draw:image') this.#drawing.kind ??= 'Picture';
      if (name.startsWith('draw:object')) this.#drawing.kind ??= this.#objectKind(attributes['xlink:href']);
    } else if (name.startsWith('table:')) this.#openTablePart(name, attributes);
    else if (name === 'text:s') this.#replace(this.parser.startIndex, after, ' ');
    else if (name === 'text:p') this.#cell.isFilled = true;
    this.#styles.open(name, attributes);
  }

  #objectKind(href = ''): 'Chart' | 'Embedded object' {
    const entry = this.#manifest.indexOf(`"${href.replace('./', '')}/"`);
    const tag = this.#manifest.slice(
      this.#manifest.lastIndexOf('<', entry),
      this.#manifest.indexOf('>', entry),
    );
    return entry >= 0 && tag.includes('opendocument.chart') ? 'Chart' : 'Embedded object';
  }

  #openTablePart(name: string, attributes: Attributes): void {
    const sheet = this.sheets.at(-1);
    const repeated = attributes['table:number-rows-repeated'] ?? attributes['table:number-columns-repeated'];
    const repeats = Number(repeated ?? 1);
    if (!Number.isInteger(repeats) || repeats < 1) throw damaged(KIND);
    const isHidden = ['collapse', 'filter'].includes(attributes['table:visibility'] ?? '');
    if (name === 'table:table') {
      const isSheetHidden = this.#styles.hidesSheet(attributes['table:style-name']);
      this.sheets.push({
        name: attributes['table:name'] ?? '',
        isHidden: isSheetHidden,
        hiddenRows: [],
        hiddenColumns: [],
        notes: [],
      });
      [this.#rows, this.#columns] = [0, 0];
    } else if (name === 'table:table-column') {
      if (isHidden) sheet?.hiddenColumns.push({ start: this.#columns, end: this.#columns + repeats });
      this.#columns += repeats;
    } else if (name === 'table:table-row') {
      if (isHidden) sheet?.hiddenRows.push({ start: this.#rows, end: this.#rows + repeats });
      this.#rows += repeats;
      this.#rowRepeats = repeats;
    } else if (name === 'table:table-cell') {
      const hasValue = 'office:value-type' in attributes;
      this.#cell = { repeats, isFilled: hasValue, hasValue };
      const formula = attributes['table:formula'];
      if (formula && !hasValue) this.#keepFormula(formula);
    }
  }

  /** SheetJS drops a cell that has a formula and nothing else. */
  #keepFormula(formula: string): void {
    const after = this.parser.endIndex + 1;
    const isSelfClosed = this.#xml[after - 2] === '/';
    if (!isSelfClosed && !this.#xml.startsWith('</', after)) return;
    const plain = formula.replace(/^\w+:|\[\.|\]|(?<=:)\./g, '');
    const note = `<text:p>[Formula with no saved value: ${escapeXml(plain)}]</text:p>`;
    this.#cell.isFilled = true;
    if (isSelfClosed) this.#replace(after - 2, after, `>${note}</table:table-cell>`);
    else this.#replace(after, after, note);
  }

  #text(text: string): void {
    if (this.#drawing) {
      this.#drawing.text += text;
      return;
    }
    this.#budget.addCharacters(text.trim().length * this.#cell.repeats * this.#rowRepeats);
    const { font } = this.#styles;
    if (!isTelling(font)) return;
    this.#replace(this.parser.startIndex, this.parser.endIndex + 1, escapeXml(inFont(text, font)));
  }

  #close(name: string): void {
    this.#styles.close(name);
    const drawing = this.#drawing;
    if (!drawing) {
      if (name !== 'table:table-cell') return;
      const { repeats, isFilled, hasValue } = this.#cell;
      if (isFilled) this.#budget.addCells(repeats * this.#rowRepeats);
      // SheetJS drops the comment of a cell that has no text.
      const { startIndex } = this.parser;
      const isBareComment = !hasValue && this.#xml.endsWith('</office:annotation>', startIndex);
      if (isBareComment && startIndex >= this.#copiedTo)
        this.#replace(startIndex, startIndex, '<text:p> </text:p>');
      this.#cell = { repeats: 1, isFilled: false, hasValue: false };
      return;
    }
    if (name !== 'text:span') drawing.text += ' ';
    if (--drawing.depth > 0) return;
    const notes = this.sheets.at(-1)?.notes;
    if (drawing.kind) notes?.push(drawingNote(drawing.kind, drawing.text));
    else if (drawing.text.trim() !== '') notes?.push(textBoxNote(drawing.text));
    this.#replace(drawing.start, this.parser.endIndex + 1, '');
    this.#drawing = undefined;
  }
}
