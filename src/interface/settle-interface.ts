// Settles the inputs and outputs of a program for a source language, and lists them in the reflection.
//
// Afterwards each is either a system value, such as gl_Position, or has an emitted name, a location and a 32-bit type
// that the language takes. Where the source's variable is not like that, it becomes private, and `main` copies it.

import { type Module, rootVariable } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import type { InterfaceDialect } from '../pipeline/interface-dialect.ts';
import { settleAttributes, settleColors } from './host-facing.ts';
import { settleVaryings } from './settle-varyings.ts';
import { nameMaker, StageInterface } from './stage-interface.ts';

/** A library has no interface of its own, so its modules come back as they are. */
export function settleInterface(
  modules: readonly Module[],
  compilation: Compilation,
  dialect: InterfaceDialect,
): Module[] {
  const { report, options } = compilation;
  if (options.exports || modules[0].stage === 'compute') return [...modules];
  const stages = modules.map((module) => new StageInterface(module, dialect, compilation));
  // A name of one stage's interface must not be that of a uniform of the other.
  const taken = new Set<string>();
  for (const { variables } of modules) {
    for (let index = 0; index < variables.length; index++)
      if (variables[index].storage === 'uniform') taken.add(variables[index].name);
  }
  settleVaryings(stages, nameMaker(dialect, taken), compilation);
  for (const stage of stages) {
    const settle = stage.module.stage === 'vertex' ? settleAttributes : settleColors;
    settle(stage, nameMaker(dialect, new Set(taken)), compilation);
  }
  const settled = stages.map((stage) => stage.finish());
  for (const module of settled) refuseCopiedInterpolants(module, compilation);
  report.throwIfFailed();
  return settled;
}

function refuseCopiedInterpolants(module: Module, { report, profile }: Compilation): void {
  for (const node of summaryOf(module).intrinsics) {
    if (node.data.subject !== 'input' || rootVariable(node.args[0]).storage === 'input') continue;
    report.error(
      node.span,
      `${profile.name} cannot apply ${node.data.name} to this input; declare it as a plain float or vector`,
    );
  }
}
