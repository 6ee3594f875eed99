import { basename } from 'node:path';

const nameOf = (folder: string): string => basename(folder) || 'root';

/** A folder picker has no place for `name=folder`, so a second "Docs" becomes "Docs-2". */
export function withDistinctNames(folders: readonly string[]): string[] {
  const names = folders.map(nameOf);
  const taken = new Set(names);
  return folders.map((folder, index) => {
    if (names.indexOf(nameOf(folder)) === index) return folder;
    // These characters would end the name.
    const stem = nameOf(folder).replace(/[=\\]/g, '-');
    let number = 2;
    while (taken.has(`${stem}-${number}`)) number++;
    taken.add(`${stem}-${number}`);
    return `${stem}-${number}=${folder}`;
  });
}
