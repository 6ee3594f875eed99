import { readdirSync } from 'node:fs';
import { shouldYield, yieldToEventLoop } from '../support/async.js';
import { errorCode } from '../support/errors.js';
import { Directory, isDocument } from './directory.js';
import { type ChangeSet, isSameVersion, toDocument } from './document.js';
import { findIgnoreFiles, type IgnoreFile, loadIgnoreRules } from './ignore-files.js';
import { type Inspection, inspect, inspectRoot, isAbsent, isAt } from './inspect.js';
import type { Root } from './roots.js';
import type { Visibility } from './visibility.js';

/** Up to this many changed names are looked up one by one before the directory is listed. */
const MAX_NAMES_TO_PROBE = 10;

/** What reconciling a directory reveals about others. */
export interface ReconcileListener {
  /** The directory is new, or another one now has its name. */
  appeared(directory: Directory): void;
  vanished(directory: Directory): void;
  needsReading(directory: Directory): void;
  needsLook(directory: Directory, name: string): void;
}

/** Brings the record of one directory in line with the disk. Nothing else changes that record. */
export class Reconciler {
  readonly #root: Root;
  readonly #visibility: Visibility;
  readonly #listener: ReconcileListener;
  #underway: Directory | undefined;

  constructor(root: Root, visibility: Visibility, listener: ReconcileListener) {
    this.#root = root;
    this.#visibility = visibility;
    this.#listener = listener;
  }

  /** Looks at every entry, or at `only` those names. A name is looked at only if the disk listed it. */
  async reconcile(directory: Directory, only?: ReadonlySet<string>): Promise<ChangeSet> {
    const changes: ChangeSet = { added: [], modified: [], removed: [] };
    if (directory.isGone || !this.#isInPlace(directory, changes)) return changes;
    this.#underway = directory;
    await this.#reconcileEntries(directory, only, changes);
    this.#underway = undefined;
    return changes;
  }

  async #reconcileEntries(
    directory: Directory,
    only: ReadonlySet<string> | undefined,
    changes: ChangeSet,
  ): Promise<void> {
    // An editor's temporary file is gone by now, and is no reason to list a large directory.
    const { reported } = directory;
    directory.reported = undefined;
    const wasTemporary = (name: string): boolean =>
      reported?.has(name) === true && !directory.entries.has(name) && isAbsent(directory, name);
    let names = [...(only ?? [])];
    if (names.length <= MAX_NAMES_TO_PROBE) names = names.filter((name) => !wasTemporary(name));
    try {
      const hasNewRules = this.#refreshRules(directory);
      const wanted = hasNewRules || directory.isUnreadable ? undefined : only;
      if (!wanted || names.some((name) => needsListing(directory, name))) {
        // Synchronous, for the same reason as `inspect`.
        const listed = readdirSync(directory.path);
        if (directory.entries.size > 0) this.#keepOnly(directory, new Set(listed), changes);
        names = wanted ? listed.filter((name) => wanted.has(name) || !directory.entries.has(name)) : listed;
      }
      directory.isUnreadable = false;
    } catch (error) {
      directory.isUnreadable = true;
      // Running out of descriptors says nothing about what the directory holds.
      if (!['EMFILE', 'ENFILE'].includes(errorCode(error))) this.#keepOnly(directory, new Set(), changes);
      return;
    }

    const judge = this.#visibility.judgeFor(directory);
    const { followSymlinks } = this.#visibility.options;
    for (const name of names) {
      this.#record(directory, name, inspect(directory, name, judge, followSymlinks), changes);
      if (shouldYield()) await yieldToEventLoop();
    }
  }

  /** Whether the verdicts on record for a directory still hold. */
  isCurrent(directory: Directory): boolean {
    if (directory === this.#underway) return false;
    if (!directory.parent && !isAt(this.#root.path, directory)) return false;
    return versionOf(this.#ignoreFiles(directory)) === directory.ignoreVersion;
  }

  #ignoreFiles(directory: Directory): IgnoreFile[] {
    return findIgnoreFiles(directory.path, !directory.parent, this.#visibility.options.ignore);
  }

  #refreshRules(directory: Directory): boolean {
    const files = this.#ignoreFiles(directory);
    if (versionOf(files) === directory.ignoreVersion) return false;
    directory.ignoreRules = loadIgnoreRules(files);
    directory.ignoreVersion = versionOf(files);
    for (const below of directory.subtree().slice(1)) this.#listener.needsReading(below);
    return true;
  }

  /** Guards against listing, through a link or a rename, a directory other than the one on record. */
  #isInPlace(directory: Directory, changes: ChangeSet): boolean {
    if (directory.parent) {
      if (isAt(directory.path, directory)) return true;
      directory.identity = '';
      this.#listener.needsLook(directory.parent, directory.name);
      return false;
    }
    const place = inspectRoot(this.#root.path);
    if (place && this.#root.mayJoin(place.path)) {
      this.#setIdentity(directory, place);
      return true;
    }
    directory.identity = '';
    this.#keepOnly(directory, new Set(), changes);
    this.#listener.vanished(directory);
    return false;
  }

  #setIdentity(directory: Directory, { path, identity }: { path: string; identity: string }): void {
    if (directory.identity === identity) return;
    for (const stale of directory.subtree()) stale.identity = '';
    directory.path = path;
    directory.identity = identity;
    this.#listener.needsReading(directory);
    this.#listener.appeared(directory);
  }

  #record(directory: Directory, name: string, seen: Inspection, changes: ChangeSet): void {
    const known = directory.entries.get(name);
    if (seen.kind === 'absent') return this.#forget(directory, name, changes);
    if (seen.kind === 'file') {
      if (isDocument(known) && isSameVersion(known, seen.stats)) return;
      if (known instanceof Directory) this.#forget(directory, name, changes);
      const document = toDocument(this.#root.prefix + directory.relative + name, seen.stats);
      directory.entries.set(name, document);
      if (isDocument(known)) changes.modified.push(document);
      else changes.added.push(document);
    } else if (seen.kind === 'directory') {
      if (isDocument(known)) changes.removed.push(known);
      const child = known instanceof Directory ? known : new Directory(directory, name);
      directory.entries.set(name, child);
      if (child.hiddenAs !== seen.hiddenAs) this.#listener.needsReading(child);
      child.hiddenAs = seen.hiddenAs;
      this.#setIdentity(child, seen);
    } else {
      if (typeof known === 'object') this.#forget(directory, name, changes);
      directory.entries.set(name, seen.reason);
    }
  }

  #keepOnly(directory: Directory, listed: ReadonlySet<string>, changes: ChangeSet): void {
    for (const name of directory.entries.keys())
      if (!listed.has(name)) this.#forget(directory, name, changes);
    for (const name of directory.links ?? []) if (!listed.has(name)) directory.links?.delete(name);
  }

  #forget(directory: Directory, name: string, changes: ChangeSet): void {
    const known = directory.entries.get(name);
    directory.entries.delete(name);
    if (isDocument(known)) changes.removed.push(known);
    if (!(known instanceof Directory)) return;
    known.isGone = true;
    this.#keepOnly(known, new Set(), changes);
    this.#listener.vanished(known);
  }
}

/** Only a listing gives a new name's true spelling, or shows that a name which isn't UTF-8 has gone. */
function needsListing(directory: Directory, name: string): boolean {
  return (directory.entries.get(name) ?? 'invalid-name') === 'invalid-name';
}

function versionOf(files: readonly IgnoreFile[]): string {
  return files.map((file) => `${file.path}:${file.version}`).join();
}
