// How long compiling takes: beside the peers, and as the shader grows.

import { COMPILERS, loadCompilers, timeInTurn } from './compilers.ts';
import { inNewProcess, median, table } from './measure.ts';
import { GROWING, lighting } from './shaders.ts';

const WARM_UP_ROUNDS = 30;
const ROUNDS = 30;

export async function comparePeers(): Promise<string> {
  const names = Object.keys(COMPILERS);
  const compilers = await loadCompilers();
  const withRatios = (label: string, [own, ...peers]: number[]): (string | number)[] => [
    label,
    own,
    ...peers,
    ...peers.map((peer) => own / peer),
  ];
  // These shaders are in Vulkan's GLSL already.
  const samples = [3, 8, 30].map(lighting).map((source) => ({ source, vulkan: source }));
  const warm = samples.map((sample) => {
    const times = timeInTurn(compilers, sample, WARM_UP_ROUNDS, ROUNDS).map((time) => time ?? Number.NaN);
    return withRatios(`Warm, ${sample.source.split('\n').length} lines`, times);
  });
  const cold = names.map((name) => median([1, 2, 3, 4, 5].map(() => inNewProcess<number>('cold', name, samples[0]))));
  const headings = ['GLSL to WGSL, ms', ...names, ...names.slice(1).map((name) => `Ratio to ${name}`)];
  return table(headings, [...warm, withRatios('Import and first compile', cold)]);
}

export function measureGrowth(): string {
  const rows = Object.keys(GROWING).flatMap((kind) =>
    ['webgl2', 'webgpu', 'tgsi'].map((target) => {
      const [short, long] = [2000, 20_000].map((lines) =>
        inNewProcess<{ time: number; megabytes: number }>('growth', kind, lines, target),
      );
      return [kind, target, short.time, long.time, long.time / short.time, short.megabytes, long.megabytes];
    }),
  );
  return table(
    ['Growing by', 'Target', '2,000 lines, ms', '20,000 lines, ms', 'Ratio', 'Peak MB at 2,000', 'At 20,000'],
    rows,
  );
}
