// Instruction counts on the register targets, beside Mesa's. It takes a folder of `.shader_test` programs with
// `mesa-r300-baseline.csv` and `mesa-tgsi-baseline.csv`, links each program, and sums the shaders that fit on both sides.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CompileError, link, type Program } from '../src/compiler/index.ts';
import { parseShaderTest } from '../src/execute/shader-test/parse.ts';

const STAGES = ['vertex', 'fragment'] as const;

type Stage = (typeof STAGES)[number];
export type CountedTarget = 'r300' | 'r500' | 'tgsi';

export interface ShaderCount {
  shader: string;
  stage: Stage;
  /** Absent where it does not fit. */
  ours?: number;
  mesa?: number;
  /** Why lowbeam refused the program. */
  refusal?: string;
}

export interface Comparison {
  target: CountedTarget;
  /** What it is compared with, such as `Mesa 22.3.6`. */
  baseline: string;
  shaders: ShaderCount[];
  /** Over the shaders that fit on both sides. */
  totals: Record<Stage | 'all', { ours: number; mesa: number; shaders: number }>;
  /** The programs of which every stage fits. */
  fitting: { ours: number; mesa: number };
}

function readTable(path: string): Record<string, string>[] {
  const [heading, ...rows] = readFileSync(path, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(heading.map((name, column) => [name, row[column]])));
}

/** The programs that the baselines list, as paths in the folder. */
export const listPrograms = (folder: string): string[] => [
  ...new Set(readTable(join(folder, 'mesa-tgsi-baseline.csv')).map(({ shader }) => shader)),
];

/** Gives the first error's message if the target refuses the program. */
export function linkProgram(path: string, target: CountedTarget): Program | string {
  try {
    return link(parseShaderTest(readFileSync(path, 'utf8')).sources, {
      target,
      lenient: true,
      binary: target !== 'tgsi',
    });
  } catch (error) {
    if (error instanceof CompileError)
      return error.diagnostics.filter(({ severity }) => severity === 'error')[0].message;
    throw new Error(`${path} on ${target}`, { cause: error });
  }
}

function summarise(target: CountedTarget, baseline: string, shaders: ShaderCount[]): Comparison {
  const total = (stage?: Stage): Comparison['totals']['all'] => {
    const sum = { ours: 0, mesa: 0, shaders: 0 };
    for (const { ours, mesa, stage: own } of shaders) {
      if (ours === undefined || mesa === undefined || own !== (stage ?? own)) continue;
      sum.ours += ours;
      sum.mesa += mesa;
      sum.shaders++;
    }
    return sum;
  };
  const programs = (counts: ShaderCount[]): number => new Set(counts.map(({ shader }) => shader)).size;
  const fitting = (side: 'ours' | 'mesa'): number =>
    programs(shaders) - programs(shaders.filter((count) => count[side] === undefined));
  return {
    target,
    baseline,
    shaders,
    totals: { vertex: total('vertex'), fragment: total('fragment'), all: total() },
    fitting: { ours: fitting('ours'), mesa: fitting('mesa') },
  };
}

export function compareInstructions(
  folder: string,
  targets: readonly CountedTarget[] = ['r300', 'r500', 'tgsi'],
): Comparison[] {
  return targets.flatMap((target) => {
    const programs = new Map(listPrograms(folder).map((shader) => [shader, linkProgram(join(folder, shader), target)]));
    const count = ({ shader, stage, inst, fits }: Record<string, string>): ShaderCount => {
      const program = programs.get(shader) as Program | string;
      const common = { shader, stage: stage as Stage, mesa: fits === '0' ? undefined : Number(inst) };
      if (typeof program === 'string') return { ...common, refusal: program };
      // Mesa's count for TGSI includes the final END.
      return { ...common, ours: (program[common.stage]?.stats.instructions ?? 0) + +(target === 'tgsi') };
    };
    if (target === 'tgsi') {
      const all = readTable(join(folder, 'mesa-tgsi-baseline.csv')).map(count);
      const ordinary = all.filter(({ shader }) => !shader.includes('ubershaders'));
      return [summarise(target, 'Mesa 22.3.6', all), summarise(target, 'Mesa 22.3.6, no ubershaders', ordinary)];
    }
    const rows = readTable(join(folder, 'mesa-r300-baseline.csv')).filter(({ chip }) => chip === target.toUpperCase());
    return [...new Set(rows.map(({ mesa }) => mesa))].map((version) =>
      summarise(target, `Mesa ${version}`, rows.filter(({ mesa }) => mesa === version).map(count)),
    );
  });
}

/** A Markdown table, and then for each target the `worst` shaders and programs against its first baseline. */
export function formatComparisons(comparisons: readonly Comparison[], worst = 0): string {
  const pair = ({ ours, mesa }: { ours: number; mesa: number }): string => `${ours} / ${mesa}`;
  const lines = [
    '| Target | Against | Vertex | Fragment | Total | Ratio | Programs that fit |',
    '|---|---|---|---|---|---|---|',
    ...comparisons.map(({ target, baseline, totals: { vertex, fragment, all }, fitting }) => {
      const cells = [
        target,
        baseline,
        ...[vertex, fragment].map((sum) => `${pair(sum)} in ${sum.shaders}`),
        pair(all),
        (all.ours / all.mesa).toFixed(3),
        pair(fitting),
      ];
      return `| ${cells.join(' | ')} |`;
    }),
  ];
  for (const { target, baseline, shaders } of worst ? comparisons : []) {
    if (comparisons.find((first) => first.target === target)?.baseline !== baseline) continue;
    const excess = ({ ours, mesa }: ShaderCount): number => (ours && mesa ? ours - mesa : 0);
    const longer = shaders.filter((shader) => excess(shader) > 0).sort((a, b) => excess(b) - excess(a));
    const beyondMesa = new Set(shaders.filter(({ mesa }) => mesa === undefined).map(({ shader }) => shader));
    const refused = shaders.filter(
      ({ shader, stage, refusal }) => refusal && stage === 'fragment' && !beyondMesa.has(shader),
    );
    lines.push(
      `\n${target}: ${longer.length} shaders are longer than with ${baseline}, and ${refused.length} programs fit only there`,
      ...longer.slice(0, worst).map(({ shader, stage, ours, mesa }) => `  ${shader} ${stage}: ${ours} against ${mesa}`),
      ...refused.slice(0, worst).map(({ shader, refusal }) => `  ${shader}: ${refusal}`),
    );
  }
  return lines.join('\n');
}
