import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
// @ts-expect-error The package doesn't export its types.
import { createOCREngine, supportsFastBuild } from 'tesseract-wasm';
import { DocsError, errorMessage } from '../../../support/errors.js';
import type { Pixels } from './draw.js';

export interface Word {
  readonly text: string;
  /** From 0 to 1. */
  readonly confidence: number;
}

/** The part of Tesseract that is used here. */
export interface Engine {
  loadModel(data: Uint8Array): void;
  loadImage(pixels: Pixels): void;
  getTextBoxes(unit: 'word'): Word[];
  getText(): string;
  getOrientation(): { rotation: number };
  clearImage(): void;
  destroy(): void;
}

let loaded: { dataPath: string; engine: Engine } | undefined;

/** Tesseract with this language data. It stays loaded for the next call. */
export async function engineFor(dataPath: string): Promise<Engine> {
  if (loaded?.dataPath === dataPath) return loaded.engine;
  const engine = await createSilentEngine();
  try {
    const data = readFileSync(dataPath);
    const isGzipped = data[0] === 0x1f && data[1] === 0x8b;
    engine.loadModel(isGzipped ? gunzipSync(data) : data);
  } catch (error) {
    throw new DocsError(
      'usage',
      `The OCR data in "${dataPath}" can't be used (${errorMessage(error)}). Give --ocr-data a .traineddata file from Tesseract's tessdata_fast.`,
    );
  }
  loaded?.engine.destroy();
  loaded = { dataPath, engine };
  return engine;
}

/** Tesseract has no quiet option: it prints through the console functions that it finds as it starts. */
function createSilentEngine(): Promise<Engine> {
  const directory = dirname(createRequire(import.meta.url).resolve('tesseract-wasm'));
  const file = supportsFastBuild() ? 'tesseract-core.wasm' : 'tesseract-core-fallback.wasm';
  const wasmBinary = readFileSync(join(directory, file));
  const { log, warn } = console;
  Object.assign(console, { log: () => {}, warn: () => {} });
  try {
    return createOCREngine({ wasmBinary });
  } finally {
    Object.assign(console, { log, warn });
  }
}
