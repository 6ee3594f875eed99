import { CommanderError } from 'commander';
import { DocsError, errorCode } from '../support/errors.js';
import { log, logBug } from '../support/log.js';
import { exit } from './exit.js';
import { createProgram } from './program.js';

// A reader such as `head` leaving early is not a failure, and nor is a host that closes our stderr.
process.stdout.on('error', (error) => {
  if (errorCode(error) === 'EPIPE') return void exit();
  log(`Can't write the output (${errorCode(error)}). Check where it goes.`);
  void exit(2);
});
process.stderr.on('error', () => {});

// Under Electron, a served file named *.asar would pass for a folder.
Object.assign(process, { noAsar: true });

// Bun before 1.4 doesn't count a busy thread as work, and would end a command with no output.
const keepAlive = setInterval(() => {}, 60_000);

createProgram()
  // Left to guess, commander takes the script for the first argument under Electron.
  .parseAsync(process.argv, { from: 'node' })
  .catch((error: unknown) => {
    process.exitCode = report(error);
  })
  .finally(() => clearInterval(keepAlive));

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof DocsError)) {
    logBug(error);
    return 1;
  }
  // A message may list choices, one to a line.
  for (const line of error.message.split('\n')) log(line);
  return error.problem === 'usage' || error.problem === 'bad-request' ? 2 : 1;
}
