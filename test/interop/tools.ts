import { fileURLToPath } from 'node:url';
import { run } from '../support/serve.js';

export function runTool(name, args, options) {
  const script = fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url));
  return run(args, { ...options, launch: [process.execPath, script] });
}
