// Stands in for the host that Claude Desktop is reported to run in Electron's utility process.
// Usage: node desktop-host.js <entry point> <argument>...
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';

process.versions.electron = '40.0.0';
process.type = 'utility';
// There it is a helper app, which can't be started as Node.
process.execPath = '/no/such/Helper';
process.argv = ['node', ...process.argv.slice(2)];

// A utility process has no stdin. The host feeds messages to a stream of its own, which never ends.
const messages = new PassThrough();
createInterface({ input: process.stdin })
  .on('line', (line) => messages.write(`${line}\n`))
  .on('close', () => process.exit(0));
Object.defineProperty(process, 'stdin', { value: messages });

// Only what goes through `write` reaches the client, and there is no back pressure.
const send = process.stdout.write.bind(process.stdout);
const stdout = new PassThrough();
stdout.write = (chunk, ...rest) => {
  send(chunk.toString());
  if (typeof rest.at(-1) === 'function') process.nextTick(rest.at(-1));
  return true;
};
Object.defineProperty(process, 'stdout', { value: stdout });

await import(pathToFileURL(process.argv[1]).href);
