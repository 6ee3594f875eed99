import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { withPreload } from './serve.js';

const FAKE_RUNTIME = fileURLToPath(new URL('fake-runtime.cjs', import.meta.url));

/** The words of each group mean the same to the made-up model, and it knows no others. */
const GROUPS = [[], ['car', 'automobile'], ['dog', 'hound'], ['pay', 'salary'], ['ill', 'sick']];
const words = ['[UNK]', ...GROUPS.flat()];

export const MODEL = {
  'tokenizer.json': JSON.stringify({
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  }),
  'tokenizer_config.json': '{}',
  'onnx/model.onnx': JSON.stringify({
    words,
    concepts: words.map((word) => GROUPS.findIndex((group) => group.includes(word))),
  }),
};

/** Starts the binary with the stand-in runtime, or with none, whatever is installed. */
export function withRuntime(path = FAKE_RUNTIME) {
  return withPreload(`import Module from 'node:module';
    const resolve = Module._resolveFilename;
    Module._resolveFilename = (name, ...rest) => resolve.call(Module, name === 'onnxruntime-node' ? ${JSON.stringify(path)} : name, ...rest);`);
}

/** A hub on loopback that has the made-up model under any name. While `isCutting`, its last file breaks off; while `isSilent`, it never answers. */
export async function startHub() {
  const hub = { requests: [], isCutting: false, isSilent: false };
  const server = createServer(({ method, url }, response) => {
    hub.requests.push(`${method} ${url}`);
    if (hub.isSilent) return;
    const file = MODEL[url.split('/resolve/main/')[1]];
    if (!file) return response.writeHead(404).end();
    response.writeHead(200, { 'content-length': file.length });
    if (hub.isCutting && url.endsWith('.onnx')) response.write(file.slice(0, 9), () => response.destroy());
    else response.end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(hub, { url: `http://127.0.0.1:${server.address().port}` });
}
