import { drawPage, type Pixels } from './draw.js';
import { type Engine, engineFor } from './ocr-engine.js';

const PIXELS_PER_POINT = 200 / 72;
const MAX_PIXELS = 8_000_000;
const MAX_EDGE_PIXELS = 16_000;
const SURE_CONFIDENCE = 0.7;

interface Reading {
  readonly text: string;
  readonly words: number;
  readonly sureWords: number;
}

/** The words that Tesseract sees on a page, from 1. `dataPath` is a .traineddata file, gzipped or not. */
export async function recognisePage(bytes: Uint8Array, page: number, dataPath: string): Promise<string> {
  const engine = await engineFor(dataPath);
  try {
    let best = read(engine, drawPage(bytes, page, scaleFor));
    // A page that went through the scanner sideways or upside down reads as nonsense.
    for (const turns of isNonsense(best) ? likelyTurns(engine) : []) {
      const turned = read(engine, drawPage(bytes, page, scaleFor, turns));
      if (turned.sureWords > best.sureWords) best = turned;
      if (!isNonsense(best)) break;
    }
    // Tesseract finds stray letters in any photograph.
    return best.sureWords === 0 ? '' : best.text;
  } finally {
    engine.clearImage();
  }
}

function isNonsense({ words, sureWords }: Reading): boolean {
  return sureWords < words / 2;
}

/** Tesseract can tell which way the lines run, but often not which way is up. */
function likelyTurns(engine: Engine): number[] {
  const turns = (4 - engine.getOrientation().rotation / 90) % 4;
  return [turns, (turns + 2) % 4].filter((each) => each !== 0);
}

function scaleFor(width: number, height: number): number {
  const byArea = Math.sqrt(MAX_PIXELS / (width * height));
  const byEdge = MAX_EDGE_PIXELS / Math.max(width, height);
  return Math.min(PIXELS_PER_POINT, byArea, byEdge);
}

function read(engine: Engine, pixels: Pixels): Reading {
  engine.loadImage(pixels);
  const words = engine.getTextBoxes('word').filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const sureWords = words.filter(({ confidence }) => confidence >= SURE_CONFIDENCE);
  const lines = engine.getText().split('\n');
  const text = lines.map((line) => line.trim()).join('\n');
  return { text: text.replace(/\n{3,}/g, '\n\n').trim(), words: words.length, sureWords: sureWords.length };
}
