import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectStdio } from '../test/support/session.ts';
import { copies, filesIn } from './corpus.js';
import { median, medianOver, probe, probed, range, row, spread, time } from './measure.js';

/** Queries come from the corpus itself: the longest word, and the longest sentence, of 40 of its files. */
function queriesFrom(corpus) {
  const longest = (items) => items?.toSorted((a, b) => b.length - a.length)[0] ?? [];
  const texts = spread(filesIn(corpus), 40).map((id) =>
    readFileSync(join(corpus, id), 'utf8').replace(/^---.*?\n---/s, ''),
  );
  return {
    keywords: texts.flatMap((text) => longest(text.match(/\b[a-z]{5,12}\b/g))),
    questions: texts
      .flatMap((text) => longest(text.match(/\b(?:[a-z]+ ){6,10}/g)))
      .map((words) => `How do I ${words.trim()}?`),
  };
}

async function indexed(folder) {
  let session;
  const ms = await time(
    async () => (session = await (await connectStdio([folder], { launch: probed() })).settled()),
  );
  return { session, ms };
}

export async function search({ corpus, large, scratch }) {
  const folder = copies(corpus, join(scratch, 'single'), 1);
  const { keywords, questions } = queriesFrom(corpus);
  const first = await indexed(folder);
  const [ours, grep] = [[], []];
  for (const word of keywords) {
    ours.push(await time(() => first.session.search(word)));
    grep.push(await time(() => spawnSync('grep', ['-rli', word, folder], { stdio: 'pipe' })));
  }
  const question = await medianOver(questions, (query) => first.session.search(query));
  const searchable = await medianOver(range(20), async (number) => {
    writeFileSync(join(folder, 'edited.md'), `zyzzyva${number}`);
    await first.session.until(async () => (await first.session.search(`zyzzyva${number}`)).ids.length > 0);
  });
  const { peakMb } = await probe(first.session);
  await first.session.close();
  const again = await indexed(folder);
  await again.session.close();

  const tenfold = await indexed(large());
  const largeQuestion = await medianOver(questions, (query) => tenfold.session.search(query));
  const largePeak = (await probe(tenfold.session)).peakMb;
  await tenfold.session.close();

  return [
    row('Keyword query', median(ours), 'ms', { against: ['`grep -rli`', median(grep)], atMost: 0.1 }),
    row('Question', question, 'ms'),
    row('First index', first.ms / 1000, 's', { atMost: 12 }),
    row('First index: peak memory', peakMb, 'MB', { atMost: 300 }),
    row('Restart to a complete index', again.ms / 1000, 's', {
      against: ['first index', first.ms / 1000],
      atMost: 0.25,
    }),
    row('Save to searchable', searchable, 'ms', { atMost: 250 }),
    row('Ten times the files: first index', tenfold.ms / 1000, 's', {
      against: ['one copy', first.ms / 1000],
      atMost: 12,
    }),
    row('Ten times the files: question', largeQuestion, 'ms', { atMost: 150 }),
    row('Ten times the files: peak memory', largePeak, 'MB', { atMost: 500 }),
  ];
}

export async function relevance({ corpora, scratch }) {
  if (!corpora) return [['Skipped: pass --corpora <folder>', '', '', '', '']];
  const cranfield = join(corpora, 'cranfield');
  const lines = (file) => readFileSync(join(cranfield, file), 'utf8').trim().split('\n');
  const folder = join(scratch, 'cranfield');
  mkdirSync(folder);
  for (const { id, title, text } of lines('corpus.jsonl').map((line) => JSON.parse(line))) {
    writeFileSync(join(folder, `${id}.md`), `# ${title}\n\n${text}\n`);
  }
  const judgements = lines('qrels.tsv').map((line) => line.split('\t'));
  const discounted = (gains) =>
    gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

  const { session } = await indexed(folder);
  const scores = [];
  for (const { id, text } of lines('queries.jsonl').map((line) => JSON.parse(line))) {
    const grades = new Map(
      judgements
        .filter(([query]) => query === id)
        .map(([, document, grade]) => [`${document}.md`, Number(grade)]),
    );
    const found = [...new Set((await session.search(text, { limit: 10 })).ids)];
    scores.push(
      discounted(found.map((hit) => grades.get(hit) ?? 0)) /
        discounted([...grades.values()].sort((a, b) => b - a)),
    );
  }
  await session.close();
  return [
    row('nDCG@10 on Cranfield', scores.reduce((sum, score) => sum + score) / scores.length, '', {
      atLeast: 0.38,
    }),
  ];
}
