// Packing and bundling rebuild dist/, so the files in this folder run one at a time.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeFolder } from '../support/folders.js';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

// Settings that `npm run` passes down would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix$/.test(name)),
);

export const node = (cwd, ...args) =>
  execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
export const npm = (cwd, ...args) => node(cwd, process.env.npm_execpath, ...args);

export const toolFile = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

export function pack() {
  const destination = makeFolder();
  return join(
    destination,
    npm(CHECKOUT, 'pack', '--pack-destination', destination).trim().split('\n').at(-1),
  );
}
