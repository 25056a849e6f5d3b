// Compiles sources for running: as they are written, or as what a target's back end makes of them.

import type { Options, Source } from '../../api/options.ts';
import { buildProgram, linkSources, startCompilation } from '../../compiler/build-program.ts';
import { everything } from '../../compiler/everything.ts';
import type { Cargo } from '../../interface/components.ts';
import { cargoOf, joinComponents } from '../../interface/components.ts';
import { openGlConventions } from '../../ir/conventions.ts';
import { Report } from '../../ir/diagnostics.ts';
import { STAGES } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { commonPasses } from '../../lower/common-passes.ts';
import { legalise } from '../../lower/legalise.ts';
import { makeBuffersRaw } from '../../lower/raw-buffers.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { runPasses } from '../../pipeline/run-passes.ts';
import type { InterpreterOptions } from '../interpreter/interpreter.ts';
import { hasWideScalars } from './bindings.ts';
import { loadModules } from './direct.ts';
import type { Executable } from './executable.ts';
import { loadGlsl } from './glsl.ts';
import { readBack } from './read-back.ts';
import { loadRegisters } from './registers.ts';

/** The options of a compile. Without `target`, the shader runs as it is written. */
export type LoadOptions = Partial<Options> & InterpreterOptions;

/** Legalising would move the members of such a buffer from where the host puts them. */
const holdsWideValues = ({ storage, type }: Variable): boolean => storage === 'buffer' && hasWideScalars(type);

/** Throws a CompileError if the sources are wrong, or if the target refuses them. */
export function load(sources: readonly Source[], options: LoadOptions): Executable {
  const { target } = options;
  if (target === undefined) {
    const report = new Report();
    const cargo: Cargo = new Map();
    const modules = linkSources(everything, sources, options, report).map((module) =>
      joinComponents(module, report, cargo),
    );
    report.throwIfFailed();
    return loadModules(modules, options, cargo);
  }
  const compilation = startCompilation(everything, { ...options, target });
  const program = buildProgram(everything, sources, compilation.options);
  const emitted = STAGES.flatMap((stage) => {
    const shader = program[stage];
    return shader ? { source: shader.code, stage, fileName: `emitted ${stage} shader` } : [];
  });
  if (compilation.profile.output === 'glsl') return loadGlsl(emitted, program.reflection, options);
  // WGSL and the register machines define what GLSL leaves open.
  const unpoisoned = { ...options, poison: false };
  const linked = linkSources(everything, sources, options);
  const machine = machineFor(linked[0], compilation);
  if (machine.registers) {
    // Code in its source's own language drops in where the original stood, and needs no reflection.
    const dropsIn = linked.every(({ settings }) => settings.language === machine.registers?.syntax);
    if (!dropsIn) return loadRegisters(emitted, program.reflection, machine, unpoisoned);
    return loadModules(readBack(emitted), unpoisoned);
  }
  // lowbeam cannot read WGSL, so what runs is the IR from which it is printed.
  // The rasteriser has OpenGL's conventions, whatever the target has.
  const profile = { ...compilation.profile, conventions: openGlConventions };
  const prepared = runPasses(commonPasses, linked, { ...compilation, profile });
  const modules = makeBuffersRaw(prepared, holdsWideValues).map((module) => legalise(module, compilation));
  return loadModules(modules, unpoisoned, cargoOf(compilation));
}
