// npm run bench -- [SECTION...] [--games FOLDER] [--wgsl FOLDER]. Prints the tables of docs/performance.md.
//
//   --against FOLDER   `mandelbrot` also times the exact doubles of another built checkout
//   --default-form     `drivers` times only the form that the compiler chooses, which saves minutes

import { parseArgs } from 'node:util';
import { comparePeers, measureGrowth } from './compile-time.ts';
import { babylonAsset } from './compilers.ts';
import { timeDrivers } from './drivers.ts';
import { timeGames } from './games.ts';
import { measureHeap } from './heap.ts';
import { compareInstructions, formatComparisons } from './instructions.ts';
import { timeMandelbrot } from './mandelbrot.ts';
import { table } from './measure.ts';
import { countOperations } from './operations.ts';
import { coreSize, entrySize, kilobytes } from './size.ts';
import { compareOnWgsl } from './wgsl.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    games: { type: 'string' },
    wgsl: { type: 'string' },
    against: { type: 'string' },
    'default-form': { type: 'boolean' },
  },
});

function compareSizes(): string {
  const files = ['glslang', 'twgsl'].flatMap((name) =>
    ['js', 'wasm'].map((extension) => babylonAsset(name, extension)),
  );
  const peer = files.reduce((sum, file) => sum + kilobytes(file), 0);
  const sizes = [
    ['`lowbeam`', entrySize('index')],
    ['`lowbeam/core`, GLSL to WGSL', coreSize(['glsl'], ['webgpu'])],
    ['`lowbeam/core`, WGSL to WGSL', coreSize(['wgsl'], ['webgpu'])],
    ['`lowbeam/runtime`', entrySize('runtime')],
    ['glslang + Tint', peer],
  ] as const;
  return table(
    ['Download', 'kB, gzipped', 'Ratio to glslang + Tint'],
    sizes.map(([name, size]) => [name, size, size / peer]),
  );
}

const withGames = (section: (folder: string) => string) => (): string =>
  values.games ? section(values.games) : 'Skipped: it needs --games FOLDER.';

const SECTIONS: Record<string, () => string | Promise<string>> = {
  games: withGames(timeGames),
  peers: comparePeers,
  wgsl: () => (values.wgsl ? compareOnWgsl(values.wgsl) : 'Skipped: it needs --wgsl FOLDER.'),
  size: compareSizes,
  growth: measureGrowth,
  heap: measureHeap,
  operations: () =>
    table(
      ['Operation', 'Operands', 'Executed', 'Code size'],
      countOperations().map(({ operation, operands, executed, size }) => [operation, operands, executed, size]),
    ),
  instructions: withGames((folder) => formatComparisons(compareInstructions(folder))),
  drivers: () => timeDrivers(values['default-form']),
  mandelbrot: () => timeMandelbrot(values.against),
};

for (const name of positionals.length ? positionals : Object.keys(SECTIONS)) {
  if (!Object.hasOwn(SECTIONS, name))
    throw new Error(`there is no section '${name}'; choose from ${Object.keys(SECTIONS).join(', ')}`);
  console.log(`## ${name}\n\n${await SECTIONS[name]()}\n`);
}
