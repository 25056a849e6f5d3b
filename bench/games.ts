// How long real shaders take, beside the peers. They come from a folder of Mesa's shader-db.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseShaderTest } from '../src/execute/shader-test/parse.ts';
import { findProgram } from '../test/support/programs.ts';
import { COMPILERS, type Sample } from './compilers.ts';
import { forVulkan } from './for-vulkan.ts';
import { geometricMean, inNewProcess, median, table } from './measure.ts';

/** From 50 to 600 lines once preprocessed. Their order matters, since V8 is still warming up on the first. */
const PROGRAMS = [
  'glmark/22-1',
  'dolphin/efb2ram',
  'glamor/7',
  'glamor/85',
  'warsow/196',
  'warsow/235',
  'warsow/25',
  'dolphin/ubershaders/12',
  'dolphin/ubershaders/228',
];

/** Most of some files is cut by `#if`. It is cut beforehand, so that every compiler is given the same work. */
function readFragmentShader(path: string, glslang: string): Sample {
  const { sources } = parseShaderTest(readFileSync(path, 'utf8'));
  const input = sources.find(({ stage }) => stage === 'fragment')?.source;
  const text = execFileSync(glslang, ['-E', '--stdin', '-S', 'frag'], { input, encoding: 'utf8', stdio: 'pipe' });
  const lines = text.split('\n').filter((line) => line.trim() && !line.trim().startsWith('#line'));
  const source = `${lines.join('\n')}\n`;
  return { source, vulkan: forVulkan(source) };
}

export function timeGames(folder: string): string {
  const glslang = findProgram('glslangValidator');
  if (!glslang) return 'Skipped: glslangValidator is not installed.';
  const samples = PROGRAMS.map((name) => readFragmentShader(join(folder, `${name}.shader_test`), glslang));
  const names = Object.keys(COMPILERS);
  const times = inNewProcess<(number | null)[][]>('early', samples);
  const cold = names.map((name) => median([1, 2, 3, 4, 5].map(() => inNewProcess<number>('cold', name, samples[0]))));
  const ratiosOf = ([own, ...peers]: (number | null)[]): (number | null)[] =>
    peers.map((peer) => own && peer && own / peer);
  const row = (label: string, lines: number | string, own: (number | null)[]): (string | number)[] => [
    label,
    lines,
    ...[...own, ...ratiosOf(own)].map((cell) => cell ?? 'refused'),
  ];
  const means = names.slice(1).map((_, peer) => geometricMean(times.flatMap((own) => ratiosOf(own)[peer] ?? [])));
  return table(
    ['GLSL to WGSL, ms', 'Lines', ...names, ...names.slice(1).map((name) => `Ratio to ${name}`)],
    [
      ...PROGRAMS.map((name, index) => row(name, samples[index].source.split('\n').length, times[index])),
      ['Geometric mean', '', ...names.map(() => ''), ...means],
      row('Import and first compile', '', cold),
    ],
  );
}
