/** The readable text of a document. */
export interface DocumentText {
  readonly text: string;
  /** The offset at which each page, slide or sheet starts. */
  readonly pageStarts?: readonly number[] | undefined;
  /** What `pageStarts` counts. */
  readonly pageKind?: PageKind | undefined;
  /** The pages of a PDF, from 1, that show something but hold no text. */
  readonly scannedPages?: readonly number[] | undefined;
}

export type PageKind = 'page' | 'slide' | 'sheet';
