import { stripVTControlCharacters } from 'node:util';
import type { DocumentText } from '../document-text.js';
import { withoutEmbeddedData } from './embedded-data.js';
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

export function convert({ bytes }: Source): DocumentText {
  const json = new TextDecoder().decode(bytes);
  try {
    const { cells, metadata } = JSON.parse(json) as Notebook;
    const language = metadata?.language_info?.name ?? metadata?.kernelspec?.language ?? '';
    const blocks = cells.flatMap(({ cell_type, source, outputs = [] }) =>
      cell_type === 'markdown'
        ? [joined(source)]
        : [fenced(joined(source), cell_type === 'code' ? language : ''), ...outputs.map(describeOutput)],
    );
    return { text: withoutEmbeddedData(`${blocks.filter(Boolean).join('\n\n')}\n`) };
  } catch {
    throw damaged('a Jupyter notebook (format 4)');
  }
}

function describeOutput({ text, data = {}, ename, evalue = '' }: Output): string {
  const picture = Object.keys(data).find((type) => type.startsWith('image/'));
  if (picture) return `[${picture} output left out]`;
  const shown = ename ? `${ename}: ${evalue}` : joined(text ?? data['text/markdown'] ?? data['text/plain']);
  return fenced(stripVTControlCharacters(shown), 'output');
}

function joined(value: Multiline): string {
  return (Array.isArray(value) ? value.join('') : (value ?? '')).trimEnd();
}

function fenced(code: string, language: string): string {
  let fence = '```';
  while (code.includes(fence)) fence += '`';
  return code && `${fence}${language}\n${code}\n${fence}`;
}
