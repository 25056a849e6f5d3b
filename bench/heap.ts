// The memory that long shaders need: the least `--max-old-space-size` with which Node compiles them. Unlike the peak
// size of a process, it does not count garbage that V8 has had no reason to collect.

import { spawnSync } from 'node:child_process';
import { table } from './measure.ts';
import { GROWING } from './shaders.ts';

const LINES = 20_000;
/** In MB, as are the results. */
const STEP = 4;

/** It loads nothing but the built compiler, since whatever else it loaded would count. */
const SCRIPT = `
import { readFileSync } from 'node:fs';
import { compile } from './dist/index.js';
compile(readFileSync(0, 'utf8'), { stage: 'fragment', target: process.argv[1] });`;

function fitsIn(megabytes: number, source: string, target: string): boolean {
  const flags = [`--max-old-space-size=${megabytes}`, '--input-type=module', '--eval', SCRIPT, target];
  const { status, stderr } = spawnSync(process.execPath, flags, { input: source, encoding: 'utf8' });
  if (status !== 0 && !stderr.includes('heap out of memory')) throw new Error(stderr);
  return status === 0;
}

function leastHeap(source: string, target: string): number {
  let [tooSmall, enough] = [0, 32 * STEP];
  while (!fitsIn(enough, source, target)) [tooSmall, enough] = [enough, 2 * enough];
  while (enough - tooSmall > STEP) {
    const middle = (tooSmall + enough) / 2;
    if (fitsIn(middle, source, target)) enough = middle;
    else tooSmall = middle;
  }
  return enough;
}

export function measureHeap(): string {
  const targets = ['webgl2', 'webgpu'];
  return table(
    [`Least heap for ${LINES.toLocaleString('en')} lines, MB`, ...targets],
    Object.entries(GROWING).map(([kind, make]) => [kind, ...targets.map((target) => leastHeap(make(LINES), target))]),
  );
}
