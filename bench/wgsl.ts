// How long WGSL to WGSL takes beside naga, on real shaders. They come from a folder of collections, each a
// `.jsonl.gz` file with one `{ name, code }` on a line.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { loadBuilt } from './compilers.ts';
import { geometricMean, inNewProcess, median, milliseconds, table } from './measure.ts';

const ENDING = '.jsonl.gz';
/** Of each collection, the longest shaders are timed. The short ones are mostly tests of one feature. */
const SHADERS_PER_COLLECTION = 12;

/** Gives nothing if the compiler refuses the shader, which only naga may. */
type Rewrite = (source: string) => string | undefined;

export const WGSL_COMPILERS: Record<string, () => Promise<Rewrite>> = {
  async lowbeam() {
    const { compile } = await loadBuilt();
    return (source) => compile(source, { language: 'wgsl', target: 'webgpu' }).code;
  },

  async naga() {
    const { translate } = await import('naga-wasm');
    return (source) => {
      try {
        return translate({ from: 'wgsl', to: 'wgsl', source });
      } catch (error) {
        if ((error as Error).name === 'NagaError') return undefined;
        throw error;
      }
    };
  },
};

/** For each shader that both compilers take, the median milliseconds of each in `rounds` after `warmUp` others. */
export async function timeWgsl(sources: readonly string[], warmUp: number, rounds: number): Promise<number[][]> {
  const compilers = await Promise.all(Object.values(WGSL_COMPILERS).map((load) => load()));
  return sources
    .filter((source) => compilers.every((rewrite) => rewrite(source) !== undefined))
    .map((source) => {
      const times = compilers.map((): number[] => []);
      for (let round = 0; round < warmUp + rounds; round++) {
        // They take turns, so that a busy machine slows them alike, and no cache could answer for the changed text.
        for (const [index, rewrite] of compilers.entries())
          times[index].push(milliseconds(() => rewrite(`${source}\n// ${round}\n`)));
      }
      return times.map((own) => median(own.slice(warmUp)));
    });
}

function longestIn(path: string): string[] {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split('\n');
  const sources = lines.map((line): string => JSON.parse(line).code);
  return sources.sort((first, second) => second.length - first.length).slice(0, SHADERS_PER_COLLECTION);
}

export function compareOnWgsl(folder: string): string {
  const files = readdirSync(folder).filter((file) => file.endsWith(ENDING));
  if (!files.length) throw new Error(`${folder} has no ${ENDING} file`);
  const collections = files.map((file) => longestIn(join(folder, file)));
  const times = inNewProcess<number[][][]>('wgsl', collections);
  const row = (label: string, pairs: number[][]): (string | number)[] => {
    const [own, peer] = [0, 1].map((side) => geometricMean(pairs.map((pair) => pair[side])));
    return [label, pairs.length, own, peer, own / peer];
  };
  const cold = Object.keys(WGSL_COMPILERS).map((name) =>
    median([1, 2, 3, 4, 5].map(() => inNewProcess<number>('coldWgsl', name, collections[0][0]))),
  );
  return table(
    ['WGSL to WGSL, ms', 'Shaders', 'lowbeam', 'naga', 'Ratio'],
    [
      ...files.map((file, index) => row(file.slice(0, -ENDING.length), times[index])),
      row('All', times.flat()),
      row('Import and first compile', [cold]),
    ],
  );
}
