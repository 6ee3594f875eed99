// The server calls these. They load after the handshake, with parts.ts.
export { announceChanges } from './announcer.js';
export { complete } from './completion.js';
export { listResources, TEMPLATES } from './listing.js';
export { listPrompts } from './mention/definition.js';
export { getPrompt } from './mention/prompt.js';
export { readResource, targetOf } from './resources.js';

/** The tools bring the Markdown and YAML parsers, which would hold up the first listing. */
export function loadTools(): Promise<typeof import('./tools/tools.js')> {
  return import('./tools/tools.js');
}
