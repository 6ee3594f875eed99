import type { RankedSection } from '../keyword/messages.js';
import type { Query } from '../query.js';
import type { Neighbour } from './messages.js';

/** How much meaning counts, against keywords. */
const MEANING_WEIGHT = 0.7;
/** Unrelated texts reach this similarity. */
const CHANCE_SIMILARITY = 0.2;
/** Below the first, a passage is no hit on its own. Below the second, even the nearest doesn't count in full. */
const WEAK_SIMILARITY = 0.25;
const CLEAR_SIMILARITY = 0.45;
/** From this many neighbours on, the last shows what a passage of this folder scores by chance. */
const MANY_NEIGHBOURS = 200;
const MAX_LOOKUP_WORDS = 3;
const MAX_PICKS = 40;
const IDENTIFIER = /[\d_:@#+/]|\p{Ll}\p{Lu}/u;

/** What the model found for one query. */
export interface Meaning {
  /** Best first. */
  readonly neighbours: readonly Neighbour[];
  /** How many of the documents had no vectors yet. */
  readonly pending: number;
  isEmbedded(id: string): boolean;
}

/** A quoted phrase or a lone identifier is either there or not, and something like it would mislead. */
export function hasMeaning({ words, ownWords, phrases }: Query): boolean {
  const isLoneIdentifier = ownWords === 1 && IDENTIFIER.test(words[0]?.typed ?? '');
  return ownWords > 0 && phrases.length === 0 && !isLoneIdentifier;
}

/** The neighbours that are worth a hit, whether or not they hold a word of the query. */
export function picksOf({ neighbours }: Meaning): Neighbour[] {
  return neighbours.slice(0, MAX_PICKS).filter(({ similarity }) => similarity >= WEAK_SIMILARITY);
}

/** One ranking of the sections that keywords found and those that the picks lie in, whose scores are similarities. */
export function fuse(
  byKeyword: readonly RankedSection[],
  byMeaning: readonly RankedSection[],
  meaning: Meaning,
  query: Query,
): RankedSection[] {
  const meaningShare = shareScale(meaning.neighbours);
  const shares = new Map<number, { section: RankedSection; keywords: number; meaning: number }>();
  let keywords = 1;
  for (const section of byKeyword) {
    // A later tier may score higher, and must not pass an earlier one.
    keywords = Math.min(keywords, section.score / (byKeyword[0]?.score || 1));
    shares.set(section.key, { section, keywords, meaning: 0 });
  }
  for (const section of byMeaning) {
    const known = shares.get(section.key) ?? { section, keywords: 0, meaning: 0 };
    known.meaning = Math.max(known.meaning, meaningShare(section.score));
    shares.set(section.key, known);
  }
  const all = [...shares.values()];
  if (areKeywordsEnough(byKeyword, query)) return all.map(({ section }) => section);

  // Words and meaning often point to different sections of the right document, so documents are ranked first.
  const byWords = bestOfEach(all.map(({ section, keywords: share }) => [section.id, share]));
  const bySense = bestOfEach(meaning.neighbours.map(({ id, similarity }) => [id, meaningShare(similarity)]));
  const bestSection = bestOfEach(all.map((one) => [one.section.id, blend(one.keywords, one.meaning)]));
  const fused = all.map((one) => {
    const { id, copies } = one.section;
    const words = byWords.get(id) ?? 0;
    // A document that is not embedded yet must not lose by that.
    const sense = meaning.isEmbedded(id)
      ? Math.max(...[{ id }, ...copies].map((copy) => bySense.get(copy.id) ?? 0))
      : words;
    const withinDocument = blend(one.keywords, one.meaning) / (bestSection.get(id) || 1);
    return { ...one.section, score: blend(words, sense) * withinDocument };
  });
  return fused.sort((a, b) => b.score - a.score);
}

/** After good synonyms, or a lookup that found all its words, meaning only blurs. Its hits then fill what room is left. */
function areKeywordsEnough([best]: readonly RankedSection[], { words, ownWords }: Query): boolean {
  if (words.length > ownWords) return true;
  const isLookup = ownWords <= MAX_LOOKUP_WORDS || words.some(({ typed }) => IDENTIFIER.test(typed));
  return isLookup && (best?.coverage ?? 0) > 0.99;
}

/** Maps a similarity to 0 for chance, and to 1 for the nearest passage. */
function shareScale(neighbours: readonly Neighbour[]): (similarity: number) => number {
  const last = neighbours.length >= MANY_NEIGHBOURS ? (neighbours.at(-1)?.similarity ?? 0) : 0;
  const low = Math.max(CHANCE_SIMILARITY, last);
  const high = Math.max(CLEAR_SIMILARITY, neighbours[0]?.similarity ?? 0);
  return (similarity) => Math.max(0, similarity - low) / (high - low || 1);
}

function blend(keywords: number, meaning: number): number {
  return (1 - MEANING_WEIGHT) * keywords + MEANING_WEIGHT * meaning;
}

function bestOfEach(scores: ReadonlyArray<readonly [id: string, score: number]>): Map<string, number> {
  const best = new Map<string, number>();
  for (const [id, score] of scores) best.set(id, Math.max(score, best.get(id) ?? 0));
  return best;
}
