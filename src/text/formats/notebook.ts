import { stripVTControlCharacters } from 'node:util';
import { DocsError } from '../../support/errors.js';
import type { DocumentText } from '../document-text.js';
import { withoutEmbeddedData } from './embedded-data.js';
import { fenced } from './fenced.js';
import { damaged, type Source } from './format.js';

type Multiline = string | string[] | undefined;

interface Output {
  text?: Multiline;
  data?: Record<string, Multiline>;
  ename?: string;
  evalue?: string;
}

interface Notebook {
  cells: Array<{ cell_type: string; source: Multiline; outputs?: Output[] }>;
  metadata?: { language_info?: { name?: string }; kernelspec?: { language?: string } };
}

/** What Python prints for an object that it has no words for. */
const PLACEHOLDER = /^<[^\n]*(?:\bobject\b|\bat 0x|Figure)[^\n]*>$/;

export async function convert({ bytes }: Source): Promise<DocumentText> {
  const json = new TextDecoder().decode(bytes);
  try {
    const { cells, metadata } = JSON.parse(json) as Notebook;
    const language = metadata?.language_info?.name ?? metadata?.kernelspec?.language ?? '';
    const blocks: string[] = [];
    for (const { cell_type, source, outputs = [] } of cells) {
      if (cell_type === 'markdown') blocks.push(joined(source));
      else blocks.push(fenced(joined(source), cell_type === 'code' ? language : ''));
      for (const output of outputs) blocks.push(...(await describeOutput(output)));
    }
    return { text: withoutEmbeddedData(`${blocks.filter(Boolean).join('\n\n')}\n`) };
  } catch (error) {
    throw error instanceof DocsError ? error : damaged('a Jupyter notebook (format 4)');
  }
}

async function describeOutput({ text, data = {}, ename, evalue = '' }: Output): Promise<string[]> {
  if (ename) return [asOutput(`${ename}: ${evalue}`)];
  if (text !== undefined) return [asOutput(joined(text))];
  const types = Object.keys(data);
  const picture = types.find((type) => type.startsWith('image/'));
  const shown = (await htmlOutput(joined(data['text/html']))) || asOutput(textOutput(data));
  if (picture) return [`[${picture} output left out]`, shown];
  const richType = types.find((type) => type !== 'text/plain');
  if (shown || !richType) return [shown || asOutput(joined(data['text/plain']))];
  return [`[${richType} output left out: open the notebook to see it]`];
}

async function htmlOutput(html: string): Promise<string> {
  if (html === '') return '';
  const { readHtml } = await import('./html/markdown.js');
  return readHtml(html).markdown.trim();
}

function textOutput(data: Record<string, Multiline>): string {
  const plain = joined(data['text/markdown'] ?? data['text/plain']);
  const isPlaceholder = plain.length < 200 && PLACEHOLDER.test(plain);
  if (plain && !isPlaceholder) return plain;
  return 'application/json' in data ? JSON.stringify(data['application/json']) : joined(data['text/latex']);
}

function asOutput(text: string): string {
  return fenced(stripVTControlCharacters(text), 'output');
}

function joined(value: Multiline): string {
  return (Array.isArray(value) ? value.join('') : (value ?? '')).trimEnd();
}
