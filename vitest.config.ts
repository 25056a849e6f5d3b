import { defineConfig } from 'vitest/config';
import { glslText } from './scripts/glsl-text.ts';

export default defineConfig({
  plugins: [glslText()],
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
