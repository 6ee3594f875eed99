import { homedir, userInfo } from 'node:os';
import { dirname, resolve, sep } from 'node:path';
import { compileWildcards } from '../support/wildcards.js';

/** Values by `section.key`, with both in lower case. */
export type GitConfig = Map<string, string>;

/** What reading a config file needs to know of its repository. */
export interface ConfigContext {
  readonly gitDirectory: string;
  /** The text of a file, or nothing when there is no such file. */
  read(path: string): string | undefined;
}

/** Git's own limit. */
const MAX_INCLUDE_DEPTH = 10;
const SECTION = /\[(?<section>[\w.-]+)(?:[ \t]+"(?<subsection>(?:\\.|[^"\\\n])*)")?\]/;
const SETTING = /(?<key>[a-z][a-z\d-]*)[ \t]*(?:=(?<value>(?:\\[^]|"(?:\\[^]|[^"\\\n])*"|[^"\\\n#;])*))?/;
const COMMENT = /[#;].*/;
const TOKEN = new RegExp([SECTION, SETTING, COMMENT].map(({ source }) => source).join('|'), 'gi');
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };

/** A config file and those it includes. The last value of a key counts. */
export function readGitConfig(path: string, context: ConfigContext, including: string[] = []): GitConfig {
  const config: GitConfig = new Map();
  if (including.includes(path) || including.length > MAX_INCLUDE_DEPTH) return config;
  const text = (context.read(path) ?? '').replaceAll('\r\n', '\n');
  let section = '';
  let subsection: string | undefined;
  for (const { groups = {} } of text.matchAll(TOKEN)) {
    if (groups.section) {
      section = groups.section.toLowerCase();
      subsection = groups.subsection?.replace(/\\(.)/g, '$1');
    }
    if (!groups.key) continue;
    const name = `${section}.${groups.key.toLowerCase()}`;
    const value = groups.value === undefined ? 'true' : unquote(groups.value);
    if (subsection === undefined) config.set(name, value);
    const isIncluded =
      subsection === undefined
        ? name === 'include.path'
        : name === 'includeif.path' && holds(subsection, path, context);
    if (!isIncluded) continue;
    const included = readGitConfig(resolve(dirname(path), expandHome(value)), context, [...including, path]);
    for (const [key, setting] of included) config.set(key, setting);
  }
  return config;
}

export function isTrue(value: string): boolean {
  return !/^(false|no|off|[+-]?(0x)?0+|)$/i.test(value);
}

/** `~/notes`, or `~name/notes` with the user's own name. */
export function expandHome(path: string): string {
  return path.replace(/^~([^/]*)/, (written, name) =>
    name === '' || name === userInfo().username ? homedir() : written,
  );
}

function unquote(written: string): string {
  return written
    .replace(/^(?:[ \t]|\\\n)+/, '')
    .replace(/\\([^])|"|[ \t]+$/g, (_, letter?: string) => (letter ? (ESCAPES[letter] ?? letter) : ''));
}

/** The condition of an `includeIf` section. */
function holds(condition: string, configPath: string, context: ConfigContext): boolean {
  const [, kind, given = ''] = /^(gitdir|gitdir\/i|onbranch):(.*)/.exec(condition) ?? [];
  if (!kind) return false;
  const pattern = given.replace(/\/$/, '/**');
  if (kind === 'onbranch') {
    const head = context.read(resolve(context.gitDirectory, 'HEAD')) ?? '';
    const branch = /^ref: refs\/heads\/(.*)/.exec(head)?.[1];
    return branch !== undefined && compileWildcards(pattern, false)(branch.split('/'));
  }
  const expanded = expandHome(pattern).replace(/^\.(?=\/)/, () => dirname(configPath));
  const anchored = /^([a-z]:)?[/\\]/i.test(expanded) ? expanded : `**/${expanded}`;
  const matches = compileWildcards(anchored.replaceAll(sep, '/'), kind === 'gitdir/i');
  return matches(context.gitDirectory.split(sep));
}
