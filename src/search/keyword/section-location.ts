/** Where a section lies in its document's text. */
export interface SectionLocation {
  readonly start: number;
  readonly end: number;
  /** Past the front matter, for the first section. */
  readonly bodyStart: number;
  readonly lines: readonly [first: number, last: number];
  readonly page: number | undefined;
  readonly trail: readonly string[];
  /** In a section that was found by meaning, where the passage that led to it starts. It is not stored. */
  readonly passageStart?: number;
}

/** How far a phrase may reach across the cut in a long section. */
export const SEAM_LENGTH = 300;

type Packed = [number, number, number, number, number, number, ...string[]];

/** An array rather than an object, because the index holds a million of these. */
export function packLocation({ start, end, bodyStart, lines, page, trail }: SectionLocation): string {
  return JSON.stringify([start, end, bodyStart, ...lines, page ?? 0, ...trail] satisfies Packed);
}

export function unpackLocation(packed: string): SectionLocation {
  const [start, end, bodyStart, first, last, page, ...trail] = JSON.parse(packed) as Packed;
  return { start, end, bodyStart, lines: [first, last], page: page || undefined, trail };
}
