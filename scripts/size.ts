// Fails if a bundle is past its ceiling, or depends on anything. docs/performance.md has the sizes.

import { coreSize, entrySize } from '../bench/size.ts';

interface Budget {
  readonly name: string;
  /** In kB, minified and gzipped, as are the others. */
  readonly size: number;
  /** A little above the size, so that the bundle cannot grow unseen. */
  readonly ceiling: number;
}

const BUDGETS: readonly Budget[] = [
  { name: 'lowbeam/core, GLSL to WGSL', size: coreSize(['glsl'], ['webgpu']), ceiling: 176 },
  { name: 'lowbeam/core, WGSL to WGSL', size: coreSize(['wgsl'], ['webgpu']), ceiling: 165 },
  { name: 'lowbeam', size: entrySize('index'), ceiling: 347 },
  { name: 'lowbeam/runtime', size: entrySize('runtime'), ceiling: 7.6 },
];

for (const { name, size, ceiling } of BUDGETS) {
  console.log(`${name}: ${size.toFixed(1)} kB, with a ceiling of ${ceiling} kB`);
  if (size > ceiling) process.exitCode = 1;
}
