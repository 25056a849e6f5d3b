// The back end for four-component register machines.

import { warnOfLateTests, warnOfMergedSets } from '../../interface/lost-qualifiers.ts';
import { commonPasses } from '../../lower/common-passes.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import type { BackEnd } from '../../pipeline/parts.ts';
import { finish } from './finish.ts';
import { selectInstructions } from './select/index.ts';

const emitRegisters: BackEnd['emit'] = (modules, compilation) => {
  const { options, profile, report } = compilation;
  if (options.exports)
    report.fail(modules[0].span, `${profile.name} has no functions to export; use a GLSL or WGSL target`);
  for (const module of modules) {
    if (machineFor(module, compilation).registers?.syntax !== 'tgsi') warnOfLateTests(module, compilation);
  }
  warnOfMergedSets(modules, compilation);
  return selectInstructions(modules, compilation).map((program, index) =>
    finish(program, machineFor(modules[index], compilation), compilation, modules[index].assembly?.original),
  );
};

export const registerBackEnd: BackEnd = { output: 'registers', passes: commonPasses, emit: emitRegisters };
