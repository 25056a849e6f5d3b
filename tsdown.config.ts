import { defineConfig } from 'tsdown';
import { glslText } from './scripts/glsl-text.ts';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    runtime: 'src/runtime/index.ts',
  },
  platform: 'neutral',
  deps: { neverBundle: [/^node:/] },
  plugins: [glslText()],
  dts: true,
  fixedExtension: false,
});
