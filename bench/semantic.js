// Search by meaning. It needs the model's runtime in the checkout, and downloads the model.
import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { connectStdio } from '../test/support/session.ts';
import { medianOver, probe, probed, row, time } from './measure.js';
import { cppQuestions, cppShares, cranfieldNdcg } from './relevance.js';
import { indexed } from './search.js';

async function embedded(folder) {
  const session = await connectStdio([folder, '--semantic'], { launch: probed() });
  const ms = await time(() => session.untilStatus(({ semantic }) => semantic !== 'embedding'));
  const { semanticFailure } = await session.status();
  if (semanticFailure) throw new Error(semanticFailure);
  return { session, ms };
}

function cacheFile(pattern) {
  const cache = process.env.XDG_CACHE_HOME;
  return join(
    cache,
    readdirSync(cache, { recursive: true }).find((path) => pattern.test(path)),
  );
}

/** Builds the keyword index in an empty cache, and puts stored vectors beside it. */
async function indexedWith(folder, vectors) {
  rmSync(process.env.XDG_CACHE_HOME, { recursive: true, force: true });
  const { session } = await indexed(folder);
  if (vectors) copyFileSync(vectors, join(dirname(cacheFile(/index\.db$/)), basename(vectors)));
  return session;
}

export async function semantic({ corpora, corpus, large, scratch, vectors }) {
  const questions = corpora && cppQuestions(corpora, corpus);
  if (!questions) return [['Skipped: needs the cpp-docs folder and --corpora', '', '', '', '']];
  const questionMs = (session) => medianOver(questions.everyday, ({ query }) => session.search(query));

  const plain = await indexedWith(questions.folder, vectors);
  const without = await cppShares(plain, questions);
  const withoutMs = await questionMs(plain);
  await plain.close();

  const { session, ms } = await embedded(questions.folder);
  const { cpuMs, peakMb } = await probe(session);
  const shares = await cppShares(session, questions);
  const withMs = await questionMs(session);
  await session.close();

  // The ten copies have the same passages, so they need no embedding, but each is compared with the query.
  const kept = join(scratch, basename(cacheFile(/vectors-\w+\.db$/)));
  copyFileSync(cacheFile(/vectors-\w+\.db$/), kept);
  await (await indexedWith(large(), kept)).close();
  const tenfold = await embedded(large());
  const tenfoldMs = await questionMs(tenfold.session);
  await tenfold.session.close();

  const noLower = (measure, kind, places) =>
    row(measure, shares[kind][places], '', { against: ['without', without[kind][places]], atLeast: 1 });
  const embedding = [
    row('Embedding the folder', ms / 60_000, 'min'),
    row('Embedding the folder: CPU', cpuMs / 60_000, 'min'),
    row('Embedding the folder: peak memory', peakMb, 'MB', { atMost: 600 }),
  ];
  return [
    row('Everyday questions as typed: in the first five', shares.typed.five, '', { atLeast: 0.55 }),
    noLower('Everyday questions with `also`: an answer is first', 'helped', 'first'),
    noLower('Everyday questions with `also`: in the first five', 'helped', 'five'),
    noLower('Exact lookups: an answer is first', 'exact', 'first'),
    noLower('Exact lookups: in the first five', 'exact', 'five'),
    row('Cranfield, nDCG@10', await cranfieldNdcg(corpora, scratch, embedded), '', { atLeast: 0.42 }),
    row('Time for an everyday question', withMs, 'ms', { atMost: 150 }),
    row('The same against keywords alone', withMs, 'ms', { against: ['without', withoutMs] }),
    row('The same with ten times the files', tenfoldMs, 'ms'),
    ...(vectors ? [] : embedding),
  ];
}
