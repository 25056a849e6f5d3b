// What must be measured in a process of its own. It prints one JSON value.

import type { Target } from '../src/compiler/index.ts';
import { COMPILERS, loadBuilt } from './compilers.ts';
import { median, milliseconds } from './measure.ts';
import { GROWING, lighting } from './shaders.ts';

const PROBES: Record<string, (...args: string[]) => Promise<unknown>> = {
  async cold(compiler) {
    const source = lighting(3);
    const started = performance.now();
    (await COMPILERS[compiler]())(source);
    return performance.now() - started;
  },

  async growth(kind, lines, target) {
    const { compile } = await loadBuilt();
    const run = (size: number): number => {
      const source = GROWING[kind as keyof typeof GROWING](size);
      return milliseconds(() => compile(source, { stage: 'fragment', target: target as Target }));
    };
    for (let round = 0; round < 20; round++) run(200);
    const time = median([1, 2, 3].map(() => run(Number(lines))));
    return { time, megabytes: process.resourceUsage().maxRSS / 1024 };
  },
};

const [probe, ...args] = process.argv.slice(2);
console.log(JSON.stringify(await PROBES[probe](...args)));
