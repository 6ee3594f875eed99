// Stands in for onnxruntime-node. Its "network" is a JSON file that gives each token the number of a concept.
const { appendFileSync, readFileSync } = require('node:fs');

const DIMENSIONS = 16;

exports.Tensor = class {
  constructor(_type, data) {
    this.data = data;
  }
};

exports.InferenceSession = {
  async create(path) {
    const { concepts, words } = JSON.parse(readFileSync(path, 'utf8'));
    return {
      inputNames: ['input_ids', 'attention_mask'],
      async run({ input_ids: { data: ids } }) {
        const known = Array.from(ids, Number).filter((id) => concepts[id] > 0);
        if (known.some((id) => words[id] === process.env.FAKE_MODEL_FAILS_AT))
          throw new Error('out of memory');
        if (process.env.FAKE_MODEL_LOG && known.length > 0)
          appendFileSync(process.env.FAKE_MODEL_LOG, `${known.map((id) => words[id]).join(' ')}\n`);
        const data = new Float32Array(ids.length * DIMENSIONS);
        for (const [position, id] of known.entries()) data[position * DIMENSIONS + concepts[id]] = 1;
        return { last_hidden_state: { data, dims: [1, ids.length, DIMENSIONS] } };
      },
    };
  },
};
