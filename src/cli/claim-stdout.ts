import { Writable } from 'node:stream';

/** Returns the real stdout, and sends whatever anything else prints there to stderr. */
export function claimStdout(): Writable {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  const wire = new Writable({
    decodeStrings: false,
    write: (chunk: string, _encoding, done) => write(chunk, done),
  });
  stdout.on('error', (error) => wire.destroy(error));
  return wire;
}
