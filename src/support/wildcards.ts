// Git's wildcards. The usual libraries turn a whole pattern into one regular expression, which can
// backtrack for hours. Here no choice is taken back twice, so time is at most pattern times path.

/** `**` as a whole name. */
const ANY_NAMES = Symbol('any names');
type Step = RegExp | typeof ANY_NAMES;

const MEMBER = String.raw`\[:\w*:\]|\\.|(?!\[:\w*:\])[^\]\\]`;
const CLASS = String.raw`\[(?:[!^]|(?![!^]))(?:\]|${MEMBER})(?:${MEMBER})*\]`;
/** An escaped character, a class, a bracket that is never closed, stars, or plain text. */
const TOKEN = new RegExp(String.raw`\\.?|${CLASS}|\[.*|\*+|[?/]|[^\\[*?/]+`, 'gs');
const WHOLE_CLASS = new RegExp(`^${CLASS}$`, 's');
const CLASS_PART = /\[:(\w*):\]|(\\.|.)(?:-(\\.|.))?/gs;
const NEVER = '(?!)';

const NAMED_CLASSES = new Map([
  ['alnum', '0-9A-Za-z'],
  ['alpha', 'A-Za-z'],
  ['blank', ' \\t'],
  ['cntrl', '\\x00-\\x1f\\x7f'],
  ['digit', '0-9'],
  ['graph', '!-~'],
  ['lower', 'a-z'],
  ['print', ' -~'],
  ['punct', '!-/:-@\\[-`{-~'],
  ['space', ' \\t\\n\\r'],
  ['upper', 'A-Z'],
  ['xdigit', '0-9A-Fa-f'],
]);

/** Tests a whole path, given as its names. */
export type NamesTest = (names: readonly string[]) => boolean;

/** As in git, a malformed pattern matches nothing. */
export function compileWildcards(pattern: string, ignoresCase: boolean): NamesTest {
  const steps = tokensByName(pattern).map((tokens): Step => {
    const isAnyNames = tokens.length === 1 && tokens[0]?.startsWith('**');
    return isAnyNames ? ANY_NAMES : new RegExp(nameSource(tokens), ignoresCase ? 'is' : 's');
  });
  // `a/**` is what lies inside `a`, and not `a` itself.
  if (steps.at(-1) === ANY_NAMES) steps.push(/^/);
  const last = steps.pop() as RegExp;
  return (names) => last.test(names[names.length - 1] as string) && matchesFolders(steps, names);
}

/** Pieces of text that every matching path holds. */
export function plainPieces(pattern: string): string[] {
  return (pattern.match(TOKEN) ?? []).filter((token) => !/^[\\[*?/]/.test(token));
}

/** Matches all names but the last. After a mismatch, only the latest `**` needs to take one more name. */
function matchesFolders(steps: readonly Step[], names: readonly string[]): boolean {
  let step = 0;
  let name = 0;
  let retryStep = -1;
  let retryName = 0;
  while (name < names.length - 1) {
    const wanted = steps[step];
    if (wanted === ANY_NAMES) {
      step++;
      retryStep = step;
      retryName = name;
    } else if (wanted?.test(names[name] as string)) {
      step++;
      name++;
    } else if (retryStep >= 0) {
      retryName++;
      step = retryStep;
      name = retryName;
    } else return false;
  }
  while (steps[step] === ANY_NAMES) step++;
  return step === steps.length;
}

function tokensByName(pattern: string): string[][] {
  const names: string[][] = [[]];
  for (const token of pattern.match(TOKEN) ?? []) {
    if (token === '/' || token === '\\/') names.push([]);
    else names.at(-1)?.push(token);
  }
  return names;
}

function nameSource(tokens: readonly string[]): string {
  const betweenStars = [''];
  for (const token of tokens) {
    if (token.startsWith('*')) betweenStars.push('');
    else betweenStars[betweenStars.length - 1] += tokenSource(token);
  }
  const [first, ...middle] = betweenStars;
  const last = middle.pop();
  if (last === undefined) return `^${first}$`;
  if (first === '' && middle.length === 0) return `${last}$`;
  // The earliest place for each middle part is always right, and a lookahead is never backtracked into.
  const pinned = middle.map((part, index) => `(?=(.*?${part}))(?:\\${index + 1})`);
  return `^${first}${pinned.join('')}.*${last}$`;
}

function tokenSource(token: string): string {
  if (token === '?') return '.';
  if (token === '\\') return NEVER;
  if (token.startsWith('[')) return WHOLE_CLASS.test(token) ? classSource(token.slice(1, -1)) : NEVER;
  return escaped(token.startsWith('\\') ? token.slice(1) : token);
}

function classSource(body: string): string {
  const isNegated = /^[!^]/.test(body);
  let members = '';
  for (const [, className, from = '', to = from] of body.slice(isNegated ? 1 : 0).matchAll(CLASS_PART)) {
    if (className === undefined) {
      const [low, high] = [from.slice(-1), to.slice(-1)];
      members += low < high ? `${escaped(low)}-${escaped(high)}` : escaped(low);
    } else if (NAMED_CLASSES.has(className)) members += NAMED_CLASSES.get(className);
    else return NEVER;
  }
  return `[${isNegated ? '^' : ''}${members}]`;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');
}
