// Runs under Wine: `relay.js <command> <arguments...>`. Node can't open a Unix pipe as a stream there, only as a file.
// So this starts the command on real Windows pipes, as a host would, and copies to and from them.
import { spawn } from 'node:child_process';
import { createReadStream, createWriteStream } from 'node:fs';

// Node's own streams look at these two, and opening them would fail.
Object.defineProperty(process, 'stdout', { value: createWriteStream('', { fd: 1 }) });
Object.defineProperty(process, 'stderr', { value: createWriteStream('', { fd: 2 }) });

const [command, ...args] = process.argv.slice(2);
// Wine sets some variables itself, whatever it was started with.
const settings = JSON.parse(process.env.WINDOWS_ENV ?? '{}');
const child = spawn(command, args, { env: { ...process.env, ...settings } });
createReadStream('', { fd: 0 }).pipe(child.stdin);
child.stdin.on('error', () => {});
child.stdout.pipe(process.stdout);
child.stderr.pipe(process.stderr);
child.on('close', (code) => {
  process.exitCode = code ?? 1;
});
