import { defineConfig, type UserConfig } from 'tsdown';
import { plainMembersPlugin } from './scripts/plain-members.ts';
import { routinesPlugin } from './scripts/routines/plugin.ts';
import { withoutPromisesPlugin } from './scripts/without-promises.ts';

const shared = {
  platform: 'neutral',
  deps: { neverBundle: [/^node:/] },
  plugins: [routinesPlugin, plainMembersPlugin],
  // Parsing is most of an import's time. Functions and classes keep their names, so a stack trace can still be read.
  minify: { compress: { keepNames: { function: true, class: true } }, mangle: { keepNames: true } },
  // A `const` is checked for being initialised at each use, and a `var` is not.
  outputOptions: { topLevelVar: true },
  dts: true,
  fixedExtension: false,
} satisfies UserConfig;

export default defineConfig([
  {
    ...shared,
    entry: {
      index: 'src/compiler/index.ts',
      execute: 'src/execute/index.ts',
      runtime: 'src/runtime/index.ts',
      radeon: 'src/radeon/index.ts',
      cli: 'src/cli/index.ts',
      vite: 'src/plugin/vite.ts',
      rollup: 'src/plugin/rollup.ts',
      esbuild: 'src/plugin/esbuild.ts',
      webpack: 'src/plugin/webpack.ts',
    },
  },
  // One file for each of the source's, since every bundler drops a whole file that nothing imports.
  {
    ...shared,
    entry: ['src/compiler/core.ts', 'src/webgpu/index.ts', 'src/three/index.ts', 'src/three/tsl.ts'],
    unbundle: true,
    root: 'src',
    outDir: 'dist/core',
    plugins: [...shared.plugins, withoutPromisesPlugin],
    // An inlined constant would leave a bare import behind, which bundlers warn of.
    inputOptions: { optimization: { inlineConst: false } },
  },
]);
