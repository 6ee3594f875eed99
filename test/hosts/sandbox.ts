import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { beforeEach, expect } from 'vitest';
import { makeFolder, NOTES } from '../support/folders.js';
import { fromLines, run } from '../support/serve.js';
import { SYSTEM_PATH, startInNamespace, whyNoNamespace } from './namespace.js';

export const MADE_UP_KEY = 'made-up-key';
// The Node that the hosts need runs TypeScript as it is, which is why the model's imports end in .ts.
const MODEL = fileURLToPath(new URL('model/server.ts', import.meta.url));

export const installed = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

export function skipWithoutNamespace() {
  const reason = whyNoNamespace();
  beforeEach(({ skip }) => skip(reason !== undefined, reason));
}

/** What a user would paste into the host's settings. */
export async function printedConfig(host) {
  const { code, stdout, stderr } = await run(['config', host, NOTES]);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** An empty home and project beside a mock model. `environment` makes the host's variables from its URL. */
export async function startSandbox(environment) {
  const [home, project, temporary] = [makeFolder(), makeFolder(), makeFolder({ 'turns.jsonl': '' })];
  const turns = join(temporary, 'turns.jsonl');
  const { firstLine: url, enter } = await startInNamespace([process.execPath, MODEL, turns]);
  const env = {
    PATH: `${dirname(process.execPath)}:${SYSTEM_PATH}`,
    HOME: home,
    TMPDIR: temporary,
    LANG: 'C.UTF-8',
    ...environment(url),
  };

  return {
    home,
    project,
    temporary,
    url,

    /** Runs a command in the namespace, and gives its stdout. */
    async run(...command) {
      const running = promisify(execFile)('nsenter', [...enter, ...command], { cwd: project, env });
      running.child.stdin?.end();
      return (await running).stdout;
    },

    /** The conversation as the model last received it. */
    received() {
      const text = readFileSync(turns, 'utf8');
      if (text === '') throw new Error('The host sent the model nothing.');
      return fromLines(text).at(-1);
    },
  };
}
