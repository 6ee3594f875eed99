import type { RequestContext } from './context.js';

/** It splits a prompt's arguments at spaces, and attaches a resource only under the URI that was listed. */
export function isClaudeCode({ clientName }: RequestContext): boolean {
  return clientName === 'claude-code';
}
