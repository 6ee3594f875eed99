import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Lease } from '../../library/lease.js';
import { DocsError, errorCode, reasonOf } from '../../support/errors.js';
import { log } from '../../support/log.js';

const LOOK_MS = 500;

/**
 * Fetches a model from the hub: of each list of names, the first file that it has. The files go to a
 * folder that gets its name only when all are whole, so an interrupted download is never used.
 */
export async function download(
  model: string,
  wanted: ReadonlyArray<readonly string[]>,
  directory: string,
  stop: AbortSignal,
): Promise<void> {
  const lease = new Lease(dirname(directory), basename(directory));
  let partial: string | undefined;
  try {
    await mkdir(dirname(directory), { recursive: true, mode: 0o700 });
    while (!lease.take()) await delay(LOOK_MS, undefined, { signal: stop });
    // Another server may have had it first.
    if (existsSync(directory)) return;
    await removePartial(directory);
    partial = await mkdtemp(`${directory}~`);
    await mkdir(join(partial, 'onnx'));
    log(`Downloading the model ${model} from ${hub()}. This is done once.`);
    for (const names of wanted) await fetchFirst(model, names, partial, stop);
    await rename(partial, directory);
  } catch (error) {
    if (partial) await rm(partial, { recursive: true, force: true }).catch(() => {});
    stop.throwIfAborted();
    // While this one was suspended, another server may have taken over.
    if (existsSync(directory)) return;
    if (error instanceof DocsError) throw error;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new DocsError(
      'unavailable',
      `The model ${model} could not be downloaded (${errorCode(cause) || reasonOf(cause)}). Check the connection and the disk, or give --model a folder.`,
    );
  } finally {
    lease.close();
  }
}

/** HF_ENDPOINT is how the hub's own clients are pointed at a mirror. */
function hub(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
}

async function fetchFirst(
  model: string,
  names: readonly string[],
  directory: string,
  stop: AbortSignal,
): Promise<void> {
  for (const name of names) {
    const response = await fetch(`${hub()}/${model}/resolve/main/${name}`, { signal: stop });
    if (response.ok && response.body) {
      // A body that ends before its stated length is an error here.
      return writeFile(join(directory, name), response.body, { flush: true });
    }
    await response.body?.cancel();
    if (response.status === 404) continue;
    throw new DocsError(
      'unavailable',
      `The hub refused the model ${model} (HTTP ${response.status}). Check its name and that it is public, or give --model a folder.`,
    );
  }
  throw new DocsError(
    'unavailable',
    `The hub has no ${names[0]} for ${model}. Check its name, and that it comes in ONNX form.`,
  );
}

/** What servers that were killed have left. */
async function removePartial(directory: string): Promise<void> {
  const parent = dirname(directory);
  for (const name of await readdir(parent)) {
    if (name.startsWith(`${basename(directory)}~`))
      await rm(join(parent, name), { recursive: true, force: true });
  }
}
