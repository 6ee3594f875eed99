import type { Convert } from './format.js';

export interface Format {
  readonly name: string;
  /** In lower case, separated by spaces. */
  readonly extensions: string;
  /** Whether the file itself is text. Its converter is then given UTF-8, whatever the file's encoding. */
  readonly isText: boolean;
  /** Called in a worker thread, when a file needs it. */
  readonly load: () => Promise<{ convert: Convert }>;
}

/** Raise it when any converter's output changes: stored texts and the search index are then made again. */
export const CONVERTER_VERSION = 1;

/** Every format that is converted to Markdown. */
export const FORMATS: readonly Format[] = [
  { name: 'pdf', extensions: 'pdf', isText: false, load: () => import('./pdf.js') },
  {
    name: 'office',
    extensions: 'doc docx docm ppt pptx pptm pps ppsx ppsm xls xlsx xlsm xlsb odt ods odp epub rtf',
    isText: false,
    load: () => import('./office.js'),
  },
  { name: 'html', extensions: 'html htm xhtml xhtm', isText: true, load: () => import('./html.js') },
  { name: 'notebook', extensions: 'ipynb', isText: true, load: () => import('./notebook.js') },
];
