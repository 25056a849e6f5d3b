// Lets a bundler import a `.glsl` file of routines.

import type { Plugin as EsbuildPlugin } from 'esbuild';
import type { Plugin } from 'vite';
import { compileRoutines } from './compile-routines.ts';

const name = 'glsl-routines';
const filter = /\.glsl$/;

/** For tsdown, Vite and Vitest. */
export const routinesPlugin: Plugin = {
  name,
  load(id) {
    if (!filter.test(id)) return undefined;
    const { code, included } = compileRoutines(id);
    for (const file of [id, ...included]) this.addWatchFile(file);
    return { code, map: null, moduleType: 'js' };
  },
};

export const routinesEsbuildPlugin: EsbuildPlugin = {
  name,
  setup(build) {
    build.onLoad({ filter }, ({ path }) => ({ contents: compileRoutines(path).code }));
  },
};
