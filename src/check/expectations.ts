import { nearMatches } from '../library/fuzzy-ids.js';
import { quote } from '../support/format.js';
import { globTest } from '../support/globs.js';
import { foldForm } from '../support/unicode.js';
import type { Findings } from './report.js';

export interface Expectations {
  readonly expect: readonly string[];
  readonly forbid: readonly string[];
}

const SEE_SKIPPED = '"docs-mcp list <folder> --skipped" shows what was left out, and why.';

export async function checkExpectations(
  ids: readonly string[],
  { expect, forbid }: Expectations,
  findings: Findings,
): Promise<void> {
  if (ids.length === 0)
    findings.error(`The folder is empty: no documents are served. Check the path; ${SEE_SKIPPED}`);
  for (const wanted of expect) {
    // A plain id must be there itself: `guides/index.md` does not satisfy `index.md`.
    const isGlob = /[*?[{]/.test(wanted);
    if (matching(ids, wanted, isGlob ? wanted : `/${wanted.replace(/^\.?\//, '')}`).length === 0) {
      const near = await nearMatches(
        ids.map((id) => ({ id })),
        wanted,
      );
      const guess = near.length > 0 ? ` Did you mean ${near.map(quote).join(', ')}?` : '';
      findings.error(
        `It is expected but not served.${guess} Add it or correct --expect; ${SEE_SKIPPED}`,
        wanted,
      );
    }
  }
  for (const glob of forbid) {
    for (const id of matching(ids, glob, glob)) {
      findings.error(
        `It is served, though --forbid ${quote(glob)} matches. Remove it, or add it to .docsignore.`,
        id,
      );
    }
  }
}

function matching(ids: readonly string[], literal: string, glob: string): string[] {
  const matches = globTest([foldForm(glob)]);
  return ids.filter((id) => id === literal || matches(foldForm(id)));
}
