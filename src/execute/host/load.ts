// Compiles sources for running: as they are written, or as what a target's back end makes of them.

import type { Options, Source } from '../../api/options.ts';
import { listingsOf } from '../../back/registers/radeon/listing.ts';
import { emitProgram, linkSources, startCompilation } from '../../compiler/build-program.ts';
import { everything } from '../../compiler/everything.ts';
import type { Cargo } from '../../interface/join-components.ts';
import { joinComponents } from '../../interface/join-components.ts';
import { Report } from '../../ir/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import { STAGES } from '../../ir/module.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { lowerWgslFunctionsIn } from '../../transform/lower-wgsl-functions.ts';
import type { InterpreterOptions } from '../interpreter/interpreter.ts';
import { loadModules } from './direct.ts';
import type { Executable } from './executable.ts';
import { loadGlsl } from './load-glsl.ts';
import { loadLowered } from './load-lowered.ts';
import { loadRegisters } from './load-registers.ts';
import { readBack } from './read-back.ts';

/** The options of a compile. Without `target`, the shader runs as it is written. */
export type LoadOptions = Partial<Options> & InterpreterOptions;

/** Sources that have been read and linked, and are right whatever the target makes of them. */
export interface LinkedProgram {
  readonly modules: readonly Module[];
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
  return { modules: linkSources(everything, sources, options, report), options, report, compilation };
}

/** The second half of `load`. Throws a CompileError if the target refuses the program. */
export function loadLinked({ modules: linked, options, report, compilation }: LinkedProgram): Executable {
  if (!compilation) {
    const cargo: Cargo = new Map();
    const modules = linked.map((module) => joinComponents(lowerWgslFunctionsIn(module), report, cargo));
    report.throwIfFailed();
    return loadModules(modules, options, cargo);
  }
  const program = emitProgram(linked, compilation);
  const emitted = STAGES.flatMap((stage) => {
    const shader = program[stage];
    return shader ? { source: shader.code, stage, fileName: `emitted ${stage} shader` } : [];
  });
  if (compilation.profile.output === 'glsl') return loadGlsl(emitted, program.reflection, options);
  // WGSL and the register machines define what GLSL leaves open.
  const unpoisoned = { ...options, poison: false };
  const machine = machineFor(linked[0], compilation);
  if (machine.registers) {
    // Code in its source's own language drops in where the original stood, and needs no reflection.
    const dropsIn = linked.every(({ settings }) => settings.language === machine.registers?.syntax);
    if (!dropsIn) return loadRegisters(emitted, program.reflection, machine, listingsOf(compilation), unpoisoned);
    return loadModules(readBack(emitted), unpoisoned);
  }
  return loadLowered(linked, compilation.options, unpoisoned);
}

/** Throws a CompileError if the sources are wrong, or if the target refuses them. */
export const load = (sources: readonly Source[], options: LoadOptions): Executable =>
  loadLinked(linkToRun(sources, options));
