import { basename } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type FolderOptions, type LibrarySettings, type Root, resolveRoots } from '../library/settings.js';

export interface ServeOptions extends FolderOptions {
  readonly poll?: boolean;
  readonly pollInterval?: number;
  readonly watch: boolean;
  readonly search: boolean;
  readonly cache: boolean;
  readonly maxListed?: number;
  readonly maxChars: number;
  readonly verbose?: boolean;
}

/** Timers overflow past 2³¹ ms. */
const MAX_NUMBER = 2_000_000_000;

export function integer(min: number, max = MAX_NUMBER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    const range = max === MAX_NUMBER && Number(value) <= max ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`)
    .default([])
    .argParser((value, earlier: string[]) => {
      if (value === '') throw new InvalidArgumentError('It is empty; give a value or leave the option out.');
      return [...earlier, value];
    });
}

export function folderOptions(): Option[] {
  return [
    repeatable('--include <glob>', 'serve only what matches'),
    repeatable('--exclude <glob>', 'leave out what matches'),
    new Option('--hidden', 'serve dot files too; secrets stay hidden'),
    new Option('--no-ignore', "disregard git's ignore rules; .docsignore still holds"),
    new Option('--follow-symlinks', 'follow links, even out of the folder'),
    repeatable('--encoding <[glob=]name>', 'encoding of text files without a byte order mark'),
  ];
}

export function serveOptions(): Option[] {
  return [
    new Option('--poll', 'find changes by polling, for network and container mounts'),
    new Option('--poll-interval <ms>', 'pause between polls; implies --poll').argParser(integer(10)),
    new Option('--no-watch', "don't watch for changes or send notifications").conflicts([
      'poll',
      'pollInterval',
    ]),
    new Option('--no-search', 'leave out the search tool and its index'),
    cacheOption(),
    new Option('--max-listed <n>', 'cap resources/list; the rest stay readable').argParser(integer(0)),
    new Option('--max-chars <n>', 'longest tool result').argParser(integer(300, 1_000_000)).default(24_000),
    new Option('--verbose', 'log more on stderr'),
  ];
}

export function cacheOption(): Option {
  return new Option('--no-cache', 'keep the search index in memory only');
}

export function addOptions(command: Command, heading: string, options: readonly Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command;
}

/** The folder and serving options that the user gave, as arguments for another run of docs-mcp. */
export function givenServeArguments(command: Command): string[] {
  return [...folderOptions(), ...serveOptions()].flatMap((option) => {
    const name = option.attributeName();
    const flag = option.long as string;
    if (command.getOptionValueSource(name) !== 'cli') return [];
    if (!option.required) return [flag];
    return [command.getOptionValue(name) as string | number | string[]]
      .flat()
      .flatMap((value) => [flag, String(value)]);
  });
}

export function folderArguments(roots: readonly Root[]): string[] {
  const isRenamed = ({ name, path, prefix }: Root): boolean =>
    prefix !== '' && (roots.length === 1 || name !== basename(path));
  return roots.map((root) => (isRenamed(root) ? `${root.name}=${root.path}` : root.path));
}

/** Checks the folders and options, and fails before anything is served. The defaults suit one-off commands. */
export async function librarySettings(
  folders: readonly string[],
  options: FolderOptions & Partial<ServeOptions>,
  ifMissing?: string,
): Promise<LibrarySettings> {
  const { include, exclude, ignore, encoding, pollInterval } = options;
  const roots = resolveRoots(folders.length > 0 ? folders : ['.'], ifMissing);
  if (encoding.length > 0) (await import('../text/decode.js')).encodingRules(encoding);
  const watching = options.poll || pollInterval ? 'polling' : 'native';
  return {
    roots,
    folderOptions: {
      include,
      exclude,
      ignore,
      encoding,
      hidden: Boolean(options.hidden),
      followSymlinks: Boolean(options.followSymlinks),
    },
    watch: { mode: options.watch ? watching : 'off', pollInterval },
    search: options.search ?? false,
    cache: options.cache ?? false,
  };
}
