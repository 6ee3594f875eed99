/** The readable text of a document. */
export interface DocumentText {
  readonly text: string;
  /** For a PDF: the offset at which each page starts. */
  readonly pageStarts?: readonly number[];
}
