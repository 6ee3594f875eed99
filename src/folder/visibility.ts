import { relative, sep } from 'node:path';
import type { Ignore } from 'ignore';
import { globTest, type PathTest } from '../support/globs.js';
import { composed } from '../support/unicode.js';
import type { Directory, SkipReason } from './directory.js';
import { type IgnoreRules, newMatcher } from './ignore-files.js';
import { isGitName, isLitterName, isSecretName } from './names.js';

export interface VisibilityOptions {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly hidden: boolean;
  /** Whether git's ignore rules apply. */
  readonly ignore: boolean;
  readonly followSymlinks: boolean;
}

export interface Verdict {
  readonly reason: SkipReason;
  /** A hidden directory is entered when a `!` line names something inside it. */
  readonly enter?: boolean;
}

/** Says why an entry of one directory is hidden, or nothing when it is visible. */
export type Judge = (name: string, isDirectory: boolean) => Verdict | undefined;

/** One ignore file as seen from one directory. */
interface Layer {
  readonly rules: IgnoreRules;
  readonly matcher: Ignore;
  /** The way from the file's directory to this one. */
  readonly way: string;
}

/** The one rule for what is served. */
export class Visibility {
  readonly options: VisibilityOptions;
  readonly #isIncluded: PathTest | undefined;
  readonly #isExcluded: PathTest | undefined;

  constructor(options: VisibilityOptions, idPrefix: string) {
    const compile = (globs: readonly string[]): PathTest | undefined => {
      if (globs.length === 0) return undefined;
      const matches = globTest(globs);
      return (path) => matches(path) || (idPrefix !== '' && matches(idPrefix + path));
    };
    this.options = options;
    this.#isIncluded = compile(options.include);
    this.#isExcluded = compile(options.exclude);
  }

  judgeFor(directory: Directory): Judge {
    const layers = layersOf(directory);
    const docs = layers.filter((layer) => layer.rules.kind === 'docs');
    const git = layers.filter((layer) => layer.rules.kind === 'git');
    return (spelling, isDirectory) => {
      // Rules are typed composed, and macOS often stores names decomposed.
      const name = composed(spelling);
      const path = directory.relative + name;
      const entry = isDirectory ? `${name}/` : name;
      if (isGitName(name)) return { reason: 'git-directory' };
      if (isSecretName(name) && (isDirectory || !isNamedExactly(docs, name))) return { reason: 'secret' };
      if (this.#isExcluded?.(path)) return { reason: 'excluded' };
      const isDocsIgnored = isIgnored(docs, entry);
      if (isDocsIgnored) return { reason: 'docsignore' };
      if (isDocsIgnored === undefined) {
        const reason =
          directory.hiddenAs ?? this.#byName(name) ?? (isIgnored(git, entry) ? 'gitignore' : undefined);
        if (reason) return { reason, enter: isDirectory && hasExceptionInside(docs, entry) };
      }
      return isDirectory || (this.#isIncluded?.(path) ?? true) ? undefined : { reason: 'not-included' };
    };
  }

  #byName(name: string): SkipReason | undefined {
    if (name === 'node_modules') return 'node_modules';
    if (isLitterName(name)) return 'litter';
    return name.startsWith('.') && !this.options.hidden ? 'dotfile' : undefined;
  }
}

/** The rules that also hold for where a followed link leads. */
export function judgeLinkTarget(rootPath: string, target: string): SkipReason | undefined {
  const names = relative(rootPath, target).split(sep);
  if (names.some(isGitName)) return 'git-directory';
  return names.some(isSecretName) ? 'secret' : undefined;
}

/** Strongest first. Matchers are copies, because each remembers every path it was asked about. */
function layersOf(directory: Directory): Layer[] {
  return [...directory.lineage()].flatMap((owner) =>
    owner.ignoreRules.toReversed().map((rules) => {
      const way = composed(rules.wayDown + directory.relative.slice(owner.relative.length));
      const matcher = newMatcher().add(rules.matcher);
      if (way === '' || !matcher.ignores(way)) return { rules, matcher, way };
      // A stronger file brought this directory back, so only rules for its entries still count here.
      const parents = way.split('/').map((_, depth) => `!/${'*/'.repeat(depth)}`);
      return { rules, matcher: matcher.add(parents.slice(1)), way };
    }),
  );
}

/** True when ignored, false when a `!` line brings it back, undefined when no line matches. */
function isIgnored(layers: readonly Layer[], entry: string): boolean | undefined {
  for (const { matcher, way } of layers) {
    const { ignored, unignored } = matcher.test(way + entry);
    if (ignored || unignored) return ignored;
  }
  return undefined;
}

function isNamedExactly(layers: readonly Layer[], name: string): boolean {
  // Unlike in git, `!.env` is that one file, not every `.env` below.
  return layers.some(({ rules, way }) => rules.exceptions.includes(way + name));
}

function hasExceptionInside(layers: readonly Layer[], entry: string): boolean {
  return layers.some(({ rules, way }) => rules.exceptions.some((line) => line.startsWith(way + entry)));
}
