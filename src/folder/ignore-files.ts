import { readFileSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { SYSTEM_IGNORES_CASE } from '../support/globs.js';
import { composed } from '../support/unicode.js';
import { IgnoreLines } from './ignore-lines.js';
import { fileVersion, type Repository, repositoryAt } from './repository.js';

/** An ignore file that exists on disk, or a repository, which has settings but no lines. */
export interface IgnoreFile {
  readonly kind: 'git' | 'docs';
  readonly path: string;
  readonly version: string;
  /** For a file above the served folder: the way from its directory down to that folder. */
  readonly wayDown: string;
  readonly repository?: Repository;
}

export interface IgnoreRules extends IgnoreFile {
  readonly lines: IgnoreLines;
}

/** One ignore file as seen from one directory. */
export interface Layer {
  readonly rules: IgnoreRules;
  /** The way from the file's directory to this one. */
  readonly way: string;
}

/** Judges an entry: true when ignored, false when a `!` line brings it back, undefined when no line matches. */
export type IgnoreTest = (name: string, isDirectory: boolean) => boolean | undefined;

interface Place {
  readonly path: string;
  readonly wayDown: string;
  readonly repository: Repository | undefined;
}

/** The ignore files that take effect at a directory, weakest first. Runs before every read. */
export function findIgnoreFiles(directory: string, isRoot: boolean, useGit: boolean): IgnoreFile[] {
  const files: IgnoreFile[] = [];
  const add = (kind: IgnoreFile['kind'], path: string, wayDown: string): void => {
    const version = fileVersion(path);
    if (version) files.push({ kind, path, wayDown, version });
  };
  if (useGit) {
    const places = isRoot ? wayFromRepository(directory) : [placeAt(directory, '')];
    for (const { path, wayDown, repository } of places) {
      if (repository) {
        const version = repository.fault ? 'unreadable' : `${repository.isReal}:${repository.ignoresCase}`;
        files.push({ kind: 'git', path, wayDown, version, repository });
        for (const file of repository.excludeFiles) files.push({ kind: 'git', wayDown, ...file });
      }
      add('git', `${path}${sep}.gitignore`, wayDown);
    }
  }
  add('docs', `${directory}${sep}.docsignore`, '');
  return files;
}

/** Throws when a file can't be read, so that the caller hides the directory rather than leak from it. */
export function loadIgnoreRules(files: readonly IgnoreFile[]): IgnoreRules[] {
  const all = files.map((file): IgnoreRules => {
    if (file.repository?.fault) throw file.repository.fault;
    const text = file.repository ? '' : legacyHookDecode(readFileSync(file.path));
    return { ...file, lines: new IgnoreLines(text, file.kind) };
  });
  // Whoever serves a git-ignored folder means to see what is in it.
  return isFolderIgnored(all) ? all.filter((rules) => !rules.wayDown || rules.repository) : all;
}

/** Layers of one kind, strongest first. Those outside the nearest repository don't count. */
export function ignoreTest(layers: readonly Layer[]): IgnoreTest {
  const top = layers.findIndex(({ rules }) => rules.repository?.isReal);
  const counted = top < 0 ? layers : layers.slice(0, top);
  const ignoresCase = layers[top]?.rules.repository?.ignoresCase ?? SYSTEM_IGNORES_CASE;
  return (name, isDirectory) => {
    for (const { rules, way } of counted) {
      const verdict = rules.lines.ignores(way + name, isDirectory, ignoresCase);
      if (verdict !== undefined) return verdict;
    }
    return undefined;
  };
}

/** Goes down to the served folder as git does: each directory is judged by all the files above it. */
function isFolderIgnored(all: readonly IgnoreRules[]): boolean {
  let rest = all[0]?.wayDown ?? '';
  while (rest !== '') {
    const above = all.filter(({ wayDown }) => wayDown.length >= rest.length);
    const layers = above.map((rules) => ({ rules, way: composed(rules.wayDown.slice(0, -rest.length)) }));
    const name = rest.slice(0, rest.indexOf('/'));
    if (ignoreTest(layers.toReversed())(composed(name), true)) return true;
    rest = rest.slice(name.length + 1);
  }
  return false;
}

/** Every directory from the repository's root down to `folder`, or only `folder` outside a repository. */
function wayFromRepository(folder: string): Place[] {
  const way: Place[] = [];
  for (let path = folder, wayDown = ''; ; path = dirname(path)) {
    const place = placeAt(path, wayDown);
    way.unshift(place);
    if (place.repository?.isReal || dirname(path) === path) break;
    wayDown = `${basename(path)}/${wayDown}`;
  }
  const top = way.findIndex(({ repository }) => repository);
  return top < 0 ? way.slice(-1) : way.slice(top);
}

function placeAt(path: string, wayDown: string): Place {
  return { path, wayDown, repository: repositoryAt(path) };
}
