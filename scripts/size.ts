// Fails if a bundle is past its ceiling, or depends on anything. docs/performance.md says where the bytes go.

import { coreSize, entrySize } from '../bench/size.ts';

interface Budget {
  readonly name: string;
  /** In kB, minified and gzipped, as are the others. */
  readonly size: number;
  readonly goal?: number;
  /** Where the goal is not met, this only stops the bundle from growing unseen. */
  readonly ceiling: number;
}

const BUDGETS: readonly Budget[] = [
  { name: 'lowbeam/core, GLSL to WGSL', size: coreSize(['glsl'], ['webgpu']), goal: 125, ceiling: 138 },
  { name: 'lowbeam/core, WGSL to WGSL', size: coreSize(['wgsl'], ['webgpu']), goal: 110, ceiling: 160 },
  { name: 'lowbeam', size: entrySize('index'), ceiling: 225 },
  { name: 'lowbeam/runtime', size: entrySize('runtime'), goal: 5, ceiling: 6.5 },
];

for (const { name, size, goal, ceiling } of BUDGETS) {
  const verdict = goal === undefined ? '' : `; the goal of ${goal} kB is ${size <= goal ? 'met' : 'NOT met'}`;
  console.log(`${name}: ${size.toFixed(1)} kB, with a ceiling of ${ceiling} kB${verdict}`);
  if (size > ceiling) process.exitCode = 1;
}
