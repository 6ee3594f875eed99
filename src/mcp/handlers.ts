// Everything that stays off the start path, behind one import.
export { abandonReads, Library } from '../library/library.js';
export { announceChanges } from './announcer.js';
export { complete } from './completion.js';
export { listResources, TEMPLATES } from './listing.js';
export { listPrompts } from './mention/definition.js';
export { getPrompt } from './mention/prompt.js';
export { readResource, targetOf } from './resources.js';
export { callTool, listTools } from './tools/tools.js';
