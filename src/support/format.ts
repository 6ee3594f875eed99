export const MIB = 1024 * 1024;

/** Groups digits without Intl, whose first use costs start-up time and memory. */
export function formatNumber(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(value: number, noun: string): string {
  return `${formatNumber(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [value, unit] = bytes < MIB ? [bytes / 1024, 'KiB'] : [bytes / MIB, 'MiB'];
  return `${Number(value.toFixed(1))} ${unit}`;
}

/** Moves a cut back by one where it would fall inside a surrogate pair. */
export function characterBoundary(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, characterBoundary(text, length - 1))}…`;
}

/** Spells out whatever could break a line, drive a terminal or reorder the text around it. */
export function printable(text: string): string {
  return text.replace(
    /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The same for a line of a document, whose tabs are harmless and may part its columns. */
export function printableLine(line: string): string {
  return line.replace(/[^\t]+/g, printable);
}

/** A name inside a message. */
export function quote(name: string): string {
  return JSON.stringify(clip(name, 300));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
