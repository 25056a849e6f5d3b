// Compiles sources for running: as they are written, or as what a target's back end makes of them.

import type { Options, Source } from '../../api/options.ts';
import { listingsOf } from '../../back/registers/radeon/listing.ts';
import { emitProgram, linkSources, startCompilation } from '../../compiler/build-program.ts';
import { everything } from '../../compiler/everything.ts';
import type { Cargo } from '../../interface/join-components.ts';
import { joinComponents } from '../../interface/join-components.ts';
import type { YDirection } from '../../ir/conventions.ts';
import { opposite } from '../../ir/conventions.ts';
import { Report } from '../../ir/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import { STAGES } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { lowerWgslFunctionsIn } from '../../transform/lower-wgsl-functions.ts';
import type { InterpreterOptions } from '../interpreter/interpreter.ts';
import { loadModules } from './direct.ts';
import type { Executable } from './executable.ts';
import { loadGlsl } from './load-glsl.ts';
import { loadRegisters } from './load-registers.ts';
import { loadWgsl } from './load-wgsl.ts';
import { readBack } from './read-back.ts';

/** The options of a compile. Without `target`, the shader runs as it is written. */
export type LoadOptions = Partial<Options> & InterpreterOptions;

/** A program that is ready to run, with what a host must know of its source whatever the target. */
export interface Loaded extends Executable {
  /** The resources of the sources that have entry points, also those which this program does not use. */
  readonly declared: readonly Variable[];
  /** The names of Vulkan's storage blocks, in groups that share a binding and are therefore one buffer. */
  readonly views: readonly (readonly string[])[];
  /** Which way the source counts the rows of a picture. */
  readonly windowY: YDirection;
}

/** Sources that have been read and linked, and are right whatever the target makes of them. */
export interface LinkedProgram {
  readonly modules: readonly Module[];
  readonly declared: readonly Variable[];
  readonly options: LoadOptions;
  /** Holds the warnings so far, and gets those of loading. */
  readonly report: Report;
  /** Absent if there is no target. */
  readonly compilation?: Compilation;
}

/** The first half of `load`. Throws a CompileError if the sources or the options are wrong. */
export function linkToRun(sources: readonly Source[], options: LoadOptions): LinkedProgram {
  const { target } = options;
  const report = new Report();
  const compilation = target === undefined ? undefined : startCompilation(everything, { ...options, target }, report);
  let declared: Variable[] = [];
  const onRead = (read: readonly Module[]): void => {
    const variables = read.flatMap(({ entryPoints, variables }) => (entryPoints ? variables : []));
    declared = variables.filter(({ storage }) => storage === 'uniform' || storage === 'buffer');
  };
  const modules = linkSources(everything, sources, options, report, onRead, compilation?.backEnd.output);
  // A module that stays whole leaves its entry point and its overrides to a pipeline, and these must be settled here.
  if (modules[0].entryPoints) linkSources(everything, sources, options, report);
  return { modules, declared, options, report, compilation };
}

/** Output for `flipY` draws upside down, to be read with its rows in the other order. */
function turnOver(module: Module): Module {
  const { conventions } = module;
  const [clipY, windowY, fragCoordY] = [conventions.clipY, conventions.windowY, conventions.fragCoordY].map(opposite);
  return { ...module, conventions: { ...conventions, clipY, windowY, fragCoordY } };
}

function start({ modules: linked, options, report, compilation }: LinkedProgram): Executable {
  if (!compilation) {
    const cargo: Cargo = new Map();
    const modules = linked.map((module) => joinComponents(lowerWgslFunctionsIn(module), report, cargo));
    report.throwIfFailed();
    return loadModules(modules, options, cargo);
  }
  const program = emitProgram(linked, compilation);
  const { reflection } = program;
  const { output } = compilation.profile;
  const emitted = STAGES.flatMap((stage): Source | [] => {
    const shader = program[stage];
    if (!shader) return [];
    const source = { source: shader.code, stage, fileName: `emitted ${stage} shader` };
    const entryPoint = reflection.entryPoints?.find((each) => each.stage === stage)?.name;
    return output === 'wgsl' ? { ...source, language: output, entryPoint } : source;
  });
  const read = (): Module[] =>
    readBack(emitted).map((module) => (reflection.frontFace === 'cw' ? turnOver(module) : module));
  if (output === 'glsl') return loadGlsl(read(), reflection, options);
  // WGSL and the register machines define what GLSL leaves open.
  const unpoisoned = { ...options, poison: false };
  if (output === 'wgsl') return loadWgsl(read(), reflection, unpoisoned);
  const machine = machineFor(linked[0], compilation);
  // Code in its source's own language drops in where the original stood, and needs no reflection.
  const dropsIn = linked.every(({ settings }) => settings.language === machine.registers?.syntax);
  if (dropsIn) return loadModules(readBack(emitted), unpoisoned);
  return loadRegisters(emitted, reflection, machine, listingsOf(compilation), unpoisoned);
}

function viewsIn(modules: readonly Module[]): string[][] {
  const blocks = modules.flatMap(({ variables }) => variables.filter(({ storage }) => storage === 'buffer'));
  const slotOf = ({ qualifiers: { set, binding } }: Variable): string | undefined =>
    binding === undefined ? undefined : `${set} ${binding}`;
  return blocks
    .filter(slotOf)
    .map((block) =>
      blocks.filter((other) => slotOf(other) === slotOf(block)).map((view) => view.block?.name ?? view.name),
    );
}

/** The second half of `load`. Throws a CompileError if the target refuses the program. */
export const loadLinked = (linked: LinkedProgram): Loaded => ({
  ...start(linked),
  declared: linked.declared,
  views: linked.options.preset === 'vulkan' ? viewsIn(linked.modules) : [],
  windowY: linked.modules[0].conventions.windowY,
});

/** Throws a CompileError if the sources are wrong, or if the target refuses them. */
export const load = (sources: readonly Source[], options: LoadOptions): Loaded =>
  loadLinked(linkToRun(sources, options));
