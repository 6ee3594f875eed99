// What the model should receive from fixtures/notes. No message that a test types holds any of these.
import { expect } from 'vitest';

export const PLAN = 'Lend 400 packets by the end of May.';
export const RULES = 'Take up to five packets a visit.';
export const MEETING = 'réparer le déshumidificateur avant mars';

export const MEETING_PATH = 'documents/meetings/R%C3%A9union%20de%20f%C3%A9vrier.txt';

/** The model searched, then read the lines of the hit and no others. */
export function expectRoundTrip({ results }) {
  expect(results).toEqual([
    expect.stringContaining('plan.md:14-16'),
    expect.stringContaining('beans and peas stay in sealed jars'),
  ]);
  expect(results[1]).not.toContain(PLAN);
}

export function expectAttached({ said }, ...texts) {
  for (const text of texts) expect(said).toContain(text);
  expect(said).not.toContain('Not attached');
}
