// What WebGPU asks of a fragment stage, beyond the limits that every source language has.

import type { Module } from '../../ir/module.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';

export function checkFragment(module: Module, compilation: Compilation): void {
  const { report, profile, options } = compilation;
  if (module.stage !== 'fragment') return;
  const { varyings = Infinity } = machineFor(module, compilation).limits;
  const inputs = module.variables.filter(({ storage, builtIn }) => storage === 'input' && builtIn !== 'fragCoord');
  if (!options.exports && inputs.length > varyings) {
    const need = `this needs ${inputs.length} varyings, counting gl_FrontFacing and the sample inputs`;
    report.fail(inputs[inputs.length - 1].span, `${need}, and ${profile.name} has ${varyings}; make it smaller`);
  }
  if (module.settings.earlyFragmentTests) {
    report.warn(
      module.span,
      'WebGPU ignores early_fragment_tests, so hidden fragments may write to buffers and images',
    );
  }
}
