import { parse } from 'smol-toml';

const TABLE_START = /^(?=\[)/m;
const ENTRY_START = /^(?=[\w."'-]+[ \t]*=)/m;

/** A block's tables. After a mistake its entries are read one by one, so that it costs only its own. */
export function readToml(block: string): object[] {
  const whole = tryParse(block);
  if (whole) return [whole];
  return block.split(TABLE_START).flatMap((table) => {
    const header = /^\[.{1,200}\n/.exec(table)?.[0] ?? '';
    const entries = table.slice(header.length).split(ENTRY_START);
    return entries.flatMap((entry) => tryParse(header + entry) ?? []);
  });
}

function tryParse(source: string): object | undefined {
  try {
    return parse(source, { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}
