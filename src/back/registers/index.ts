// The back end for four-component register machines.

import { warnOfLateTests, warnOfMergedSets } from '../../link/lost-qualifiers.ts';
import { type BackEnd, machineFor } from '../../pipeline/compilation.ts';
import { finish } from './finish.ts';
import { selectInstructions } from './select/index.ts';

export const emitRegisters: BackEnd = (modules, compilation) => {
  const { options, profile, report } = compilation;
  if (options.exports)
    report.fail(modules[0].span, `${profile.name} has no functions to export; use a GLSL or WGSL target`);
  for (const module of modules) {
    if (machineFor(module, compilation).registers?.syntax !== 'tgsi') warnOfLateTests(module, compilation);
  }
  warnOfMergedSets(modules, compilation);
  return selectInstructions(modules, compilation).map((program, index) =>
    finish(program, machineFor(modules[index], compilation), compilation, modules[index].settings.original),
  );
};
