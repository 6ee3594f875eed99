import { BIN } from '../test/support/session.ts';

const PROBE = new URL('probe.js', import.meta.url).href;

export const probed = (script = BIN, ...nodeFlags) => [
  process.execPath,
  ...nodeFlags,
  '--import',
  PROBE,
  script,
];

/** The figures of a server that was launched with `probed`. */
export async function probe({ pid, stderr }) {
  stderr.text = '';
  process.kill(pid, 'SIGUSR2');
  return JSON.parse((await stderr.match(/probe (\{.*\})\n/))[1]);
}

export async function time(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function medianOver(items, work) {
  const times = [];
  for (const item of items) times.push(await time(() => work(item)));
  return median(times);
}

export const range = (length) => Array.from({ length }, (_, index) => index);

/** `count` items, evenly spread. */
export const spread = (items, count) =>
  range(count).map((index) => items[Math.floor((index * items.length) / count)]);

const figure = (value, unit) =>
  `${Number(value.toPrecision(3)).toLocaleString('en-US')}${unit && ` ${unit}`}`;

/** One line of the table. With `against`, a target applies to the ratio; without, to the value. */
export function row(measure, value, unit, { against, atMost, atLeast } = {}) {
  const judged = against ? value / against[1] : value;
  const limit = atMost ?? atLeast;
  const isMet = atMost === undefined ? judged >= atLeast : judged <= atMost;
  return [
    measure,
    figure(value, unit),
    against ? `${against[0]}: ${figure(against[1], unit)}` : '',
    against ? figure(judged, '') : '',
    limit === undefined
      ? ''
      : `${atMost === undefined ? '≥' : '≤'} ${figure(limit, against ? '' : unit)}${isMet ? '' : ' **missed**'}`,
  ];
}
