import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import type { ModelFiles } from './messages.js';
import { loadRuntime, type Network } from './runtime.js';

/** As many places as BERT and its kin have. A passage of English has about 200. */
const MAX_TOKENS = 512;
const ONE_QUIET_THREAD = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 };

let model: { network: Network; tokenizer: Tokenizer } | undefined;

/** Resolves to a name for the model's content, since vectors of two models can't be compared. */
export async function load(files: ModelFiles): Promise<string> {
  const readJson = (path: string): object => JSON.parse(readFileSync(path, 'utf8')) as object;
  const tokenizer = new Tokenizer(readJson(files.tokenizer), readJson(files.tokenizerConfig));
  const network = await loadRuntime().InferenceSession.create(files.network, ONE_QUIET_THREAD);
  model = { network, tokenizer };
  await embed('A first text shows whether it works.');

  const hash = createHash('sha256');
  for (const path of [files.network, files.tokenizer]) {
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  }
  return hash.digest('hex').slice(0, 16);
}

/** A vector of length 1. Texts go in one at a time: in a batch, a quantised model's result depends on the others. */
export async function embed(text: string): Promise<Float32Array> {
  if (!model) throw new Error('it is not loaded');
  const { network, tokenizer } = model;
  const all = tokenizer.encode(text).ids;
  // The last token marks the end, and stays.
  const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
  const values: Record<string, number[]> = {
    input_ids: ids,
    attention_mask: ids.map(() => 1),
    token_type_ids: ids.map(() => 0),
  };
  const { Tensor } = loadRuntime();
  const tensorOf = (name: string): unknown =>
    new Tensor('int64', BigInt64Array.from(values[name] ?? [], BigInt), [1, ids.length]);
  const outputs = await network.run(
    Object.fromEntries(network.inputNames.map((name) => [name, tensorOf(name)])),
  );
  const output = outputs.sentence_embedding ?? outputs.last_hidden_state ?? outputs.token_embeddings;
  if (!output) throw new Error('it gives no embeddings');
  return meanDirection(output.data, output.dims.at(-1) as number);
}

/** Of the vectors that lie one after another in `data`. */
function meanDirection(data: Float32Array, dimensions: number): Float32Array {
  const sum = new Float32Array(dimensions);
  for (let start = 0; start < data.length; start += dimensions) {
    for (let index = 0; index < dimensions; index++)
      sum[index] = (sum[index] as number) + (data[start + index] as number);
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}
