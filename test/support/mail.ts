// Small mails in both formats.
import { burn } from '@kenjiuno/msgreader/lib/Burner.js';

let boundaries = 0;

/** Each attachment is its name, its MIME type and its content. */
export function eml(subject, body, attachments: string[][] = []) {
  const boundary = `part-${boundaries++}-`;
  const parts = attachments.map(
    ([name, type, content]) =>
      `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content).toString('base64')}`,
  );
  const bodyPart = `Content-Type: text/${body.startsWith('<') ? 'html' : 'plain'}; charset=utf-8\n\n${body}`;
  const content = [bodyPart, ...parts].map((part) => `--${boundary}\n${part}\n`).join('');
  return `From: =?iso-8859-1?Q?Ren=E9?= <rene@example.org>\nTo: ann@example.org\nDate: Mon, 2 Mar 2026 23:30:00 -0500\nSubject: ${subject}\nContent-Type: multipart/mixed; boundary="${boundary}"\n\n${content}--${boundary}--\n`;
}

/** An Outlook file. A key is a property's tag or a whole name; a value is text, bytes or a folder. */
export function msg(root) {
  const entries = [];
  const add = (name, value, type = 1) => {
    const index = entries.length;
    if (typeof value === 'string' || value instanceof Uint8Array) {
      const bytes = typeof value === 'string' ? Buffer.from(value, 'utf16le') : value;
      entries.push({ name, type: 2, length: bytes.length, binaryProvider: () => new Uint8Array(bytes) });
      return index;
    }
    entries.push({ name, type, length: 0 });
    entries[index].children = Object.entries(value).map(([key, child]) =>
      add(key.startsWith('__') ? key : `__substg1.0_${key}`, child),
    );
    return index;
  };
  add('Root Entry', root, 5);
  return Buffer.from(burn(entries));
}

/** The stream that holds an Outlook folder's numbers, with one number in it. */
export function numberProperty(headerBytes, tag, value) {
  const bytes = Buffer.alloc(headerBytes + 16);
  bytes.writeUInt32LE(tag, headerBytes);
  bytes.writeUInt32LE(value, headerBytes + 8);
  return { '__properties_version1.0': bytes };
}
