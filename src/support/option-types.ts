// A program's options may come from JSON or plain JavaScript, where nothing has checked their types.
import { DocsError } from './errors.js';
import { quote } from './format.js';
import { log } from './log.js';
import type { DocsServerOptions } from './options.js';

interface OptionType {
  readonly name: string;
  fits(value: unknown): boolean;
}

const FLAG: OptionType = { name: 'true or false', fits: (value) => typeof value === 'boolean' };
const NUMBER: OptionType = { name: 'a number', fits: (value) => typeof value === 'number' };
const TEXT: OptionType = { name: 'a string', fits: (value) => typeof value === 'string' && value !== '' };
const LIST: OptionType = {
  name: 'an array of strings, none of them empty',
  fits: (value) => Array.isArray(value) && value.every((item) => TEXT.fits(item)),
};

const TYPES: Record<keyof DocsServerOptions, OptionType> = {
  folders: LIST,
  include: LIST,
  exclude: LIST,
  hidden: FLAG,
  ignore: FLAG,
  followSymlinks: FLAG,
  encoding: LIST,
  ocr: FLAG,
  ocrData: TEXT,
  watch: FLAG,
  poll: FLAG,
  pollInterval: NUMBER,
  search: FLAG,
  cache: FLAG,
  semantic: FLAG,
  model: TEXT,
  maxListed: NUMBER,
  maxChars: NUMBER,
  verbose: FLAG,
};

/** An unknown option is only warned of, since it may be one of a later version. */
export function checkOptionTypes(options: DocsServerOptions): void {
  for (const [name, value] of Object.entries(options)) {
    const type = Object.hasOwn(TYPES, name) ? TYPES[name as keyof DocsServerOptions] : undefined;
    if (!type) log(`There is no option ${quote(name)}, so it has no effect. Check its spelling.`);
    else if (value !== undefined && !type.fits(value))
      throw new DocsError('usage', `The option ${name} must be ${type.name}. Correct it, or leave it out.`);
  }
}
