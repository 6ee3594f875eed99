// The server calls these. They load after the handshake, with parts.ts.
export { announceChanges } from './announcer.js';
export { complete } from './completion.js';
export { listResources, TEMPLATES } from './listing.js';
export { listPrompts } from './mention/definition.js';
export { readResource, targetOf } from './resources.js';

// The prompt and the tools bring the Markdown and YAML parsers, which would hold up the first listing.

export function loadPrompt(): Promise<typeof import('./mention/prompt.js')> {
  return import('./mention/prompt.js');
}

export function loadTools(): Promise<typeof import('./tools/tools.js')> {
  return import('./tools/tools.js');
}
