// A network namespace with only loopback, so that a host can reach nothing but the mock model.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readlinkSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { IS_LINUX } from '../support/folders.js';
import { collect } from '../support/session.js';

export const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';
const OPTIONS = { env: { PATH: SYSTEM_PATH } };
const UNSHARE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Undefined when a namespace can be made. */
export function whyNoNamespace() {
  if (!IS_LINUX) return 'only Linux has network namespaces';
  const { status, error, stderr } = spawnSync('unshare', [...UNSHARE, 'true'], OPTIONS);
  return status === 0 ? undefined : `no network namespace: ${error?.message ?? String(stderr).trim()}`;
}

/** Starts `command` in a new namespace, and waits for its first line. Everything there ends with the test. */
export async function startInNamespace(command) {
  const child = spawn('unshare', [...UNSHARE, ...command], OPTIONS);
  const stderr = collect(child.stderr);
  const failed = once(child, 'close').then(() => Promise.reject(new Error(stderr.text)));
  const [firstLine] = await Promise.race([collect(child.stdout).match(/.*(?=\n)/), failed]);

  const namespace = readlinkSync(`/proc/${child.pid}/ns/net`);
  if (namespace === namespaceOf('self')) throw new Error('unshare made no new namespace.');
  // Held open so that its number cannot pass to someone else's namespace while this one is emptied.
  const held = openSync(`/proc/${child.pid}/ns/net`, 'r');
  onTestFinished(() => empty(namespace).finally(() => closeSync(held)));
  return { firstLine, enter: ['--target', String(child.pid), '--user', '--net', '--preserve-credentials'] };
}

/** Hosts leave detached children behind, which would go on writing to folders that are being removed. */
async function empty(namespace) {
  for (;;) {
    const members = readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && namespaceOf(pid) === namespace);
    if (members.length === 0) return;
    // Unlike process.kill, this does not mind one that has just exited.
    spawnSync('sh', ['-c', 'kill -KILL "$@"', 'sh', ...members], OPTIONS);
    await setTimeout(20);
  }
}

function namespaceOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/ns/net`);
  } catch {
    return undefined;
  }
}
