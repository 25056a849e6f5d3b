// What must be measured in a process of its own. It reads a list of arguments and prints a result, both as JSON.

import { readFileSync } from 'node:fs';
import type { Target } from '../src/compiler/index.ts';
import { COMPILERS, loadBuilt, loadCompilers, type Sample, timeInTurn } from './compilers.ts';
import { median, milliseconds } from './measure.ts';
import { GROWING } from './shaders.ts';
import { timeWgsl, WGSL_COMPILERS } from './wgsl.ts';

const PROBES: Record<string, (...args: never[]) => Promise<unknown>> = {
  async cold(compiler: string, sample: Sample) {
    const started = performance.now();
    (await COMPILERS[compiler]())(sample);
    return performance.now() - started;
  },

  /** A page or a build compiles tens of shaders, not thousands, so V8 is given little time to optimise. */
  async early(samples: Sample[]) {
    const compilers = await loadCompilers();
    return samples.map((sample) => timeInTurn(compilers, sample, 5, 15));
  },

  async coldWgsl(compiler: string, source: string) {
    const started = performance.now();
    (await WGSL_COMPILERS[compiler]())(source);
    return performance.now() - started;
  },

  async wgsl(collections: string[][]) {
    const times: number[][][] = [];
    for (const sources of collections) times.push(await timeWgsl(sources, 5, 15));
    return times;
  },

  async growth(kind: keyof typeof GROWING, lines: number, target: Target) {
    const { compile } = await loadBuilt();
    const run = (size: number): number => {
      const source = GROWING[kind](size);
      return milliseconds(() => compile(source, { stage: 'fragment', target }));
    };
    for (let round = 0; round < 20; round++) run(200);
    const time = median([1, 2, 3].map(() => run(lines)));
    return { time, megabytes: process.resourceUsage().maxRSS / 1024 };
  },
};

const args: never[] = JSON.parse(readFileSync(0, 'utf8'));
console.log(JSON.stringify(await PROBES[process.argv[2]](...args)));
