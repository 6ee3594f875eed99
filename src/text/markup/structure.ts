/** A heading as it stands in the source. */
export interface SourceHeading {
  readonly level: number;
  /** With Markdown's inline syntax. */
  readonly source: string;
  readonly start: number;
  /** Where the heading's own line or lines end. */
  readonly bodyStart: number;
}

/** What a markup language says about a text. */
export interface Structure {
  readonly headings: readonly SourceHeading[];
  /** Whether a reader sees nothing of note before the first heading. */
  readonly opensWithHeading: boolean;
  /** Stated in the language's own way, such as Org's `#+TITLE`. */
  readonly title?: string | undefined;
  readonly tags?: readonly string[];
}

export const MAX_HEADING = 200;
export const MAX_HEADINGS = 50_000;
/** Room for links and other syntax around a heading's words. */
export const MAX_HEADING_SOURCE = 5 * MAX_HEADING;

export interface SourceLine {
  /** Without white space at its end. */
  readonly line: string;
  readonly start: number;
  /** Where the next line starts. */
  readonly end: number;
}

export function* sourceLines(text: string, from: number): Generator<SourceLine> {
  const lineEnd = /\r\n?|\n|$/g;
  for (let start = from; start < text.length; start = lineEnd.lastIndex) {
    lineEnd.lastIndex = start;
    lineEnd.test(text);
    yield { line: text.slice(start, lineEnd.lastIndex).trimEnd(), start, end: lineEnd.lastIndex };
  }
}
