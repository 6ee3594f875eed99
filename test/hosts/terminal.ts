// Hosts expand some mentions only in their interactive mode, so tmux stands in for the person.
import { join } from 'node:path';
import { expect, vi } from 'vitest';

const PATIENCE = { timeout: 30_000, interval: 100 };

export async function openTerminal(sandbox, command) {
  const tmux = (...args) =>
    sandbox.run('tmux', '-u', '-f', '/dev/null', '-S', join(sandbox.temporary, 'tmux'), ...args);
  await tmux('new-session', '-d', '-x', '200', '-y', '60', ...command);

  return {
    type: (text) => tmux('send-keys', '-l', '--', text),
    press: (key) => tmux('send-keys', key),

    /** Waits for a pattern, calling `otherwise` while it is missing. A failure shows the screen. */
    see: (wanted, otherwise?) =>
      vi.waitFor(async () => {
        const screen = await tmux('capture-pane', '-p');
        if (!wanted.test(screen)) await otherwise?.();
        expect(screen).toMatch(wanted);
      }, PATIENCE),
  };
}
