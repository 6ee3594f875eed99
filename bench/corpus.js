import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { range } from './measure.js';

/** Markdown files whose words follow Zipf's law, the same on every run. */
export function generateCorpus(folder, files) {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const syllables = 'ba ce di fo gu ka le mi no pu ra se ti vo zu'.split(' ');
  const wordAt = (rank) =>
    Array.from(rank.toString(15), (digit) => syllables[Number.parseInt(digit, 15)]).join('');
  const words = (count) =>
    range(count)
      .map(() => wordAt(Math.floor(40_000 ** random()) + 15))
      .join(' ');
  for (const number of range(files)) {
    const directory = join(folder, `part${number % 10}`, `chapter${number % 70}`);
    const sections = range(6).map(() => `## ${words(2)}\n\n${words(60)}.\n\n${words(40)}.\n`);
    mkdirSync(directory, { recursive: true });
    writeFileSync(
      join(directory, `${words(2).replace(' ', '-')}-${number}.md`),
      `# ${words(4)}\n\n${sections.join('\n')}`,
    );
  }
  return folder;
}

/** 100,000 short files, 20 in each of 5,000 directories that lie three deep. */
export function generateTree(folder) {
  for (const number of range(5000)) {
    const [part, chapter, topic] = [number % 50, Math.floor(number / 50) % 10, Math.floor(number / 500)];
    const directory = join(folder, `part${part}`, `chapter${chapter}`, `topic${topic}`);
    mkdirSync(directory, { recursive: true });
    for (const file of range(20)) writeFileSync(join(directory, `note-${number}-${file}.md`), 'A note.\n');
  }
  return folder;
}

/** The benchmarks write to their folders, so they work on copies. */
export function copies(source, folder, count) {
  for (const copy of range(count)) cpSync(source, join(folder, `copy${copy}`), { recursive: true });
  return folder;
}

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort();
}
