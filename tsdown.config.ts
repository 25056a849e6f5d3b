import { defineConfig } from 'tsdown';
import { routinesPlugin } from './scripts/routines/plugin.ts';

export default defineConfig({
  entry: {
    index: 'src/compiler/index.ts',
    execute: 'src/execute/index.ts',
    runtime: 'src/runtime/index.ts',
    cli: 'src/cli/index.ts',
    vite: 'src/plugin/vite.ts',
    rollup: 'src/plugin/rollup.ts',
    esbuild: 'src/plugin/esbuild.ts',
    webpack: 'src/plugin/webpack.ts',
  },
  platform: 'neutral',
  deps: { neverBundle: [/^node:/] },
  plugins: [routinesPlugin],
  // Parsing is most of an import's time. Functions and classes keep their names, so a stack trace can still be read.
  minify: { compress: { keepNames: { function: true, class: true } }, mangle: { keepNames: true } },
  dts: true,
  fixedExtension: false,
});
