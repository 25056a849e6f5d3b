import { defineConfig } from 'vitest/config';
import { routinesPlugin } from './scripts/routines/plugin.ts';

export default defineConfig({
  plugins: [routinesPlugin],
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/check-passes.ts'],
    // The compiler keeps no state between compiles, and loading it anew for each file would double the time.
    isolate: false,
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
