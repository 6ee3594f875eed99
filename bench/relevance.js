import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, row, time } from './measure.js';
import { indexed } from './search.js';

const lines = (file) => readFileSync(file, 'utf8').trim().split('\n');
const records = (file) => lines(file).map((line) => JSON.parse(line));
const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const discounted = (gains) =>
  gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** The documents of ten hits, in order. */
const found = async (session, query, also) => [
  ...new Set((await session.search(query, { also, limit: 10 })).ids),
];

/** `documents` are pairs of a name and a text; each question has the grades of its answers by id. */
async function meanNdcg(folder, documents, questions) {
  mkdirSync(folder);
  for (const [name, text] of documents) writeFileSync(join(folder, `${name}.md`), text);
  const { session } = await indexed(folder);
  const scores = [];
  for (const { text, grades } of questions) {
    const gains = (await found(session, text)).map((id) => grades.get(id) ?? 0);
    scores.push(discounted(gains) / discounted([...grades.values()].sort((a, b) => b - a)));
  }
  await session.close();
  return mean(scores);
}

async function cranfield(corpora, scratch) {
  const file = (name) => join(corpora, 'cranfield', name);
  const judgements = lines(file('qrels.tsv')).map((line) => line.split('\t'));
  const gradesFor = (id) =>
    new Map(
      judgements
        .filter(([query]) => query === id)
        .map(([, document, grade]) => [`${document}.md`, Number(grade)]),
    );
  const documents = records(file('corpus.jsonl')).map(({ id, title, text }) => [
    id,
    `# ${title}\n\n${text}\n`,
  ]);
  const questions = records(file('queries.jsonl')).map(({ id, text }) => ({ text, grades: gradesFor(id) }));
  return row('Cranfield, nDCG@10', await meanNdcg(join(scratch, 'cranfield'), documents, questions), '', {
    atLeast: 0.4,
  });
}

async function xquad(corpora, scratch, code, language) {
  const paragraphs = records(join(corpora, 'xquad', `${code}.jsonl`));
  const documents = paragraphs.map(({ id, text }) => [id, text]);
  const questions = paragraphs.flatMap(({ id, questions: asked }) =>
    asked.map((text) => ({ text, grades: new Map([[`${id}.md`, 1]]) })),
  );
  return row(`XQuAD ${language}, nDCG@10`, await meanNdcg(join(scratch, code), documents, questions), '', {
    atLeast: 0.95,
  });
}

async function cppDocs(corpora, corpus) {
  const all = records(join(corpora, 'cpp-docs-questions.jsonl'));
  const folder = [join(corpus, 'docs'), corpus].find((candidate) =>
    existsSync(join(candidate, all[0].answers[0])),
  );
  if (!folder) return [['Skipped: the questions need the cpp-docs folder', '', '', '', '']];
  const { session } = await indexed(folder);
  const ranksOf = async (kind, withAlso) => {
    const ranks = [];
    for (const { query, also, answers } of all.filter((question) => question.kind === kind)) {
      ranks.push(
        (await found(session, query, withAlso ? also : undefined)).findIndex((id) => answers.includes(id)),
      );
    }
    return ranks;
  };
  const share = (measure, ranks, within, atLeast) =>
    row(measure, mean(ranks.map((rank) => rank >= 0 && rank < within)), '', { atLeast });

  const [ours, grep] = [[], []];
  for (const { query, also } of all.filter(({ kind }) => kind === 'everyday')) {
    ours.push(await time(() => session.search(query, { also })));
    grep.push(
      await time(() => spawnSync('grep', ['-rliF', '--', also.split(',')[0], folder], { stdio: 'pipe' })),
    );
  }
  const [helped, typed, exact] = [
    await ranksOf('everyday', true),
    await ranksOf('everyday', false),
    await ranksOf('exact', false),
  ];
  await session.close();
  return [
    share('Everyday questions with `also`: an answer is first', helped, 1, 0.75),
    share('Everyday questions with `also`: in the first five', helped, 5, 0.95),
    share('Everyday questions as typed: in the first five', typed, 5, 0.35),
    share('Exact lookups: an answer is first', exact, 1, 0.9),
    share('Exact lookups: in the first five', exact, 5, 0.95),
    row('Time for a question with `also`', median(ours), 'ms', {
      against: ['`grep -rli`', median(grep)],
      atMost: 0.6,
    }),
  ];
}

export async function relevance({ corpora, corpus, scratch }) {
  if (!corpora) return [['Skipped: pass --corpora <folder>', '', '', '', '']];
  return [
    ...(await cppDocs(corpora, corpus)),
    await cranfield(corpora, scratch),
    await xquad(corpora, scratch, 'de', 'German'),
    await xquad(corpora, scratch, 'tr', 'Turkish'),
    await xquad(corpora, scratch, 'ar', 'Arabic'),
  ];
}
