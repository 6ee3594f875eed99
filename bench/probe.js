// Preloaded into a server under test. On SIGUSR2 it reports its own figures on stderr.
import { existsSync, readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

function peakBytes() {
  // On Linux, maxRSS starts from the parent's size at the fork.
  if (!existsSync('/proc/self/status')) return process.resourceUsage().maxRSS * 1024;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]) * 1024;
}

if (isMainThread) {
  process.on('SIGUSR2', () => {
    const { user, system } = process.cpuUsage();
    globalThis.gc?.();
    const { heapUsed, rss } = process.memoryUsage();
    const figures = {
      cpuMs: (user + system) / 1000,
      peakMb: peakBytes() / 1e6,
      heapMb: heapUsed / 1e6,
      rssMb: rss / 1e6,
    };
    process.stderr.write(`probe ${JSON.stringify(figures)}\n`);
  });
}
