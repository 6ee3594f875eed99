import type { RankedSection } from '../keyword/messages.js';
import { MAX_LOOKUP_WORDS, type Query } from '../query.js';
import { CHANCE_SIMILARITY, type Neighbour } from './messages.js';

/** How much meaning counts, against keywords. */
const MEANING_WEIGHT = 0.7;
/** Small models know English best. In other languages, the keywords' grams are the better guide. */
const FOREIGN_MEANING_WEIGHT = 0.2;
/** Below the first, a passage is no hit on its own. Below the second, even the nearest doesn't count in full. */
const WEAK_SIMILARITY = 0.25;
const CLEAR_SIMILARITY = 0.45;
/** From this many neighbours on, the last shows what a passage of this folder scores by chance. */
const MANY_NEIGHBOURS = 200;
/** A section that holds every word still lacks their rarer forms, so this is well under 1. */
const LOOKUP_COVERAGE = 0.6;
const MAX_PICKS = 40;
const IDENTIFIER = /[\d_:@#+/]|\p{Ll}\p{Lu}/u;

/** What the model found for one query. */
export interface Meaning {
  /** Best first. */
  readonly neighbours: readonly Neighbour[];
  /** How many of the documents had no vectors yet. */
  readonly pending: number;
  /** Those that keep changing, and whose vectors are behind. */
  readonly restless: readonly string[];
  isEmbedded(id: string): boolean;
}

/** A quoted phrase or a lone identifier is either there or not, and something like it would mislead. */
export function hasMeaning({ words, ownWords, phrases }: Query): boolean {
  const isLoneIdentifier = ownWords === 1 && IDENTIFIER.test(words[0]?.typed ?? '');
  return ownWords > 0 && phrases.length === 0 && !isLoneIdentifier;
}

/** The neighbours that are worth a hit, whether or not they hold a word of the query. */
export function picksOf({ neighbours }: Meaning): Neighbour[] {
  // Copies score the same and become one hit, so they count as one.
  const distinct = [...new Set(neighbours.map(({ similarity }) => similarity))];
  const least = Math.max(WEAK_SIMILARITY, distinct[MAX_PICKS - 1] ?? 0);
  return neighbours.filter(({ similarity }) => similarity >= least);
}

/** One ranking of the sections that keywords found and those that the picks lie in, whose scores are similarities. */
export function fuse(
  byKeyword: readonly RankedSection[],
  byMeaning: readonly RankedSection[],
  meaning: Meaning,
  query: Query,
): RankedSection[] {
  const meaningShare = shareScale(meaning.neighbours);
  const all: Array<{ section: RankedSection; keywords: number; meaning: number }> = [];
  for (const section of byKeyword) {
    // A later tier may score higher, and must not pass an earlier one.
    const keywords = Math.min(all.at(-1)?.keywords ?? 1, section.score / (byKeyword[0]?.score || 1));
    all.push({ section, keywords, meaning: 0 });
  }
  for (const section of byMeaning) {
    const share = meaningShare(section.score);
    const known = all.find((other) => overlap(other.section, section));
    if (known) known.meaning = Math.max(known.meaning, share);
    else all.push({ section, keywords: 0, meaning: share });
  }
  if (areKeywordsEnough(byKeyword, query)) return all.map(({ section }) => section);

  // Words and meaning often point to different sections of the right document, so documents are ranked first.
  const weight = byKeyword[0]?.hasGrams ? FOREIGN_MEANING_WEIGHT : MEANING_WEIGHT;
  const blend = (words: number, sense: number): number => (1 - weight) * words + weight * sense;
  const byWords = bestOfEach(all.map(({ section, keywords: share }) => [section.id, share]));
  const bySense = bestOfEach(meaning.neighbours.map(({ id, similarity }) => [id, meaningShare(similarity)]));
  const bestSection = bestOfEach(all.map((one) => [one.section.id, blend(one.keywords, one.meaning)]));
  const fused = all.map((one) => {
    const { id } = one.section;
    const words = byWords.get(id) ?? 0;
    // A document that is not embedded yet must not lose by that.
    const sense = meaning.isEmbedded(id) ? (bySense.get(id) ?? 0) : words;
    const withinDocument = blend(one.keywords, one.meaning) / (bestSection.get(id) || 1);
    return { ...one.section, score: blend(words, sense) * withinDocument };
  });
  return fused.sort((a, b) => b.score - a.score);
}

/** Whether two hits would show the same lines, in one document or in its copies. */
function overlap(one: RankedSection, { id, location }: RankedSection): boolean {
  return [one, ...one.copies].some(
    (copy) => copy.id === id && copy.location.start < location.end && location.start < copy.location.end,
  );
}

/** After good synonyms, or a lookup that found its words, meaning only blurs. Its hits then fill what room is left. */
function areKeywordsEnough([best]: readonly RankedSection[], { words, ownWords }: Query): boolean {
  if (words.length > ownWords) return true;
  const isLookup = ownWords <= MAX_LOOKUP_WORDS || words.some(({ typed }) => IDENTIFIER.test(typed));
  return isLookup && (best?.coverage ?? 0) > LOOKUP_COVERAGE;
}

/** Maps a similarity to 0 for chance, and to 1 for the nearest passage. */
function shareScale(neighbours: readonly Neighbour[]): (similarity: number) => number {
  const last = neighbours.length >= MANY_NEIGHBOURS ? (neighbours.at(-1)?.similarity ?? 0) : 0;
  const low = Math.max(CHANCE_SIMILARITY, last);
  const high = Math.max(CLEAR_SIMILARITY, neighbours[0]?.similarity ?? 0);
  return (similarity) => Math.max(0, similarity - low) / (high - low || 1);
}

function bestOfEach(scores: ReadonlyArray<readonly [id: string, score: number]>): Map<string, number> {
  const best = new Map<string, number>();
  for (const [id, score] of scores) best.set(id, Math.max(score, best.get(id) ?? 0));
  return best;
}
