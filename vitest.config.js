import { defineConfig } from 'vitest/config';

// The time-outs only turn a hang into a failure; nothing here measures speed.
export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'main',
          include: ['test/**/*.test.js'],
          exclude: ['test/hosts/**', 'test/interop/**', 'test/package/**'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: 'package', include: ['test/package/*.test.js'], testTimeout: 600_000 } },
      { test: { name: 'interop', include: ['test/interop/*.test.js'], testTimeout: 180_000 } },
      { test: { name: 'hosts', include: ['test/hosts/*.test.ts'], testTimeout: 180_000 } },
    ],
  },
});
