import { parse } from 'yaml';

export interface FrontMatter {
  readonly title: string | undefined;
  readonly tags: readonly string[];
  /** Where the body starts; 0 without front matter. */
  readonly end: number;
}

export const NO_FRONT_MATTER: FrontMatter = { title: undefined, tags: [], end: 0 };

const MAX_LENGTH = 64 * 1024;
const BLOCK = /^\s*---(\w*)[ \t]*[\r\n](.*?)^(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/msy;

/** Never throws, and never runs anything: a `---js` block is skipped unread. */
export function readFrontMatter(text: string): FrontMatter {
  BLOCK.lastIndex = 0;
  const [whole, language, block = ''] = BLOCK.exec(text.slice(0, MAX_LENGTH)) ?? [];
  if (!whole) return NO_FRONT_MATTER;
  if (language && language !== 'yaml') return { ...NO_FRONT_MATTER, end: whole.length };
  // Two rules with prose between them are not front matter.
  if (!/^["']?[\w.-]+["']?[ \t]*:/m.test(block)) return NO_FRONT_MATTER;

  const lines = block.replace(/\r\n?/g, '\n');
  const title = field(lines, 'title');
  const tags = field(lines, 'tags?');
  return {
    title: (typeof title === 'string' && title.replace(/\s+/g, ' ').trim()) || undefined,
    tags: (typeof tags === 'string' ? tags.split(/,|\s(?=#)/) : Array.isArray(tags) ? tags : [])
      .flatMap((tag: unknown) => (typeof tag === 'string' ? tag.trim().replace(/^#/, '') : []))
      .filter(Boolean),
    end: whole.length,
  };
}

/** Parses one entry alone, which is much faster and keeps a mistake in another from costing this one. */
function field(block: string, key: string): unknown {
  const value = new RegExp(`^["']?${key}["']?[ \\t]*:(.*(?:\\n[ \\t\\]-].*)*)`, 'im').exec(block)?.[1];
  if (value === undefined) return undefined;
  try {
    return (parse(`value:${value}`, { schema: 'failsafe', logLevel: 'error' }) as { value: unknown }).value;
  } catch {
    return value;
  }
}
