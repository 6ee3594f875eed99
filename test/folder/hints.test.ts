import { expect, onTestFinished, test, vi } from 'vitest';

/** Hints as they are on `platform`, on a fake clock, before a catalog that only takes notes. */
async function hintsOn(platform) {
  const real = process.platform;
  vi.resetModules();
  Object.defineProperty(process, 'platform', { value: platform });
  const { Hints } = await import('../../src/folder/hints.js').finally(() => {
    Object.defineProperty(process, 'platform', { value: real });
    vi.resetModules();
  });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const catalog = { queue: vi.fn(), drain: vi.fn() };
  const hints = new Hints(catalog);
  const save = (times, pauseMs) => {
    for (let count = 0; count < times; count++) {
      hints.add('directory', 'a.md');
      vi.advanceTimersByTime(pauseMs);
    }
  };
  return { catalog, hints, save };
}

test('on Windows, a file is left alone during 120 quick saves, and looked at once after them', async () => {
  const { catalog, save } = await hintsOn('win32');
  save(120, 15);
  expect(catalog.queue).not.toHaveBeenCalled();
  vi.advanceTimersByTime(100);
  expect(catalog.queue.mock.calls).toEqual([['directory', new Set(['a.md'])]]);
  expect(catalog.drain).toHaveBeenCalledOnce();
});

test('on Windows, changes that never pause are still looked at, and are no burst', async () => {
  const { catalog, hints, save } = await hintsOn('win32');
  const onBurst = vi.fn();
  hints.on('burst', onBurst);
  save(2100, 1);
  expect(catalog.drain).toHaveBeenCalledOnce();
  expect(onBurst).not.toHaveBeenCalled();
});

test('elsewhere, nothing waits for a pause', async () => {
  const { catalog, save } = await hintsOn('linux');
  save(3, 15);
  expect(catalog.drain).toHaveBeenCalledTimes(3);
});
