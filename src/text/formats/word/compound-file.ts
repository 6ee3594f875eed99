// The container of Office 97: named streams, stored in sectors.
import * as CFB from 'cfb';
import { hasBrokenLinks } from '../compound-loops.js';
import { damaged } from '../format.js';

const SECTOR_BYTES = 512;
const SMALL_SECTOR_BYTES = 64;

/** Gives each stream by name, empty if there is none. */
export function readStreams(bytes: Uint8Array): (name: string) => Buffer {
  if (hasBrokenLinks(Buffer.from(bytes))) throw damaged('a Word document');
  const container = CFB.parse(Buffer.from(bytes));
  return (name) => Buffer.from(CFB.find(container, `/${name}`)?.content ?? []);
}

export function writeStreams(streams: Record<string, Buffer>): Buffer {
  const container = CFB.utils.cfb_new();
  for (const [name, content] of Object.entries(streams)) CFB.utils.cfb_add(container, `/${name}`, content);
  const file = CFB.write(container, { type: 'buffer' }) as Buffer;

  // The library marks the spare entries of its two tables of sectors as used, which anydoc takes for damage.
  const sectorAt = (field: number): number => (file.readUInt32LE(field) + 1) * SECTOR_BYTES;
  const freeSpareEntries = (startField: number, countField: number, used: number): void => {
    const start = sectorAt(startField);
    file.subarray(start + used * 4, start + file.readUInt32LE(countField) * SECTOR_BYTES).fill(0xff);
  };
  const smallStreamsBytes = file.readUInt32LE(sectorAt(0x30) + 0x78);
  freeSpareEntries(0x4c, 0x2c, file.length / SECTOR_BYTES - 1);
  freeSpareEntries(0x3c, 0x40, smallStreamsBytes / SMALL_SECTOR_BYTES);
  return file;
}
