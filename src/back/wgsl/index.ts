// The WGSL back end. Each pass asks the module's summary whether it has work, and most give their module back as it is.

import { warnOfIncoherence, warnOfVariance } from '../../interface/lost-qualifiers.ts';
import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { NumericType } from '../../ir/types.ts';
import { convergeAtBarriers } from '../../lower/barriers/converge-at-barriers.ts';
import { legalisePasses } from '../../lower/legalise.ts';
import { type Compilation, isLibrary, isProgram } from '../../pipeline/compilation.ts';
import type { InterfaceDialect } from '../../pipeline/interface-dialect.ts';
import type { BackEnd, Linker } from '../../pipeline/parts.ts';
import { checkPass, type Pass, programPass, stagePass } from '../../pipeline/pass.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { checkLimits } from '../source/check-limits.ts';
import { endLoopsOnDiscard } from '../source/end-loops-on-discard.ts';
import { unrollLaneLoops } from '../source/unroll-lane-loops.ts';
import { warnOfSlowCompiles } from '../source/warn-of-slow-compiles.ts';
import { zeroVariables } from '../source/zero-variables.ts';
import { accessAtomically } from './access-atomically.ts';
import { bindResources } from './bind-resources.ts';
import { checkFragment } from './check-fragment.ts';
import { convertPorts } from './convert-ports.ts';
import { emitWgsl } from './emit.ts';
import { fitLoops } from './fit-loops.ts';
import { guardOperations } from './guard-operations.ts';
import { layOutBuffers } from './lay-out-buffers.ts';
import { mergeBufferViews } from './merge-buffer-views.ts';
import { raiseIndices } from './raise-indices.ts';
import { separateCases } from './separate-cases.ts';
import { settleBarriers } from './settle-barriers.ts';
import { isReservedInWgsl, spellNumeric } from './spelling.ts';
import { splitResources } from './split-resources.ts';
import { storeNonFiniteInitializers } from './store-non-finite-initializers.ts';
import { tabulateUniformly } from './tabulate-uniformly.ts';
import { translateIntrinsics } from './translate-intrinsics.ts';
import { translateLookups } from './translate-lookups.ts';
import { widenStores } from './widen-stores.ts';

const dialect: InterfaceDialect = {
  keeps: () => false,
  legalName(name) {
    const plain = name.replace(/^gl_/, '').replace(/_+/g, '_');
    return plain === '_' || isReservedInWgsl(plain) ? `x${plain}` : plain;
  },
  spell: (type) => spellNumeric(type as NumericType),
};

/** Only an entry point has inputs and outputs. */
function checkLibraryPorts(module: Module, { report }: Compilation): void {
  for (const [{ storage, name }, { span }] of summaryOf(module).globals) {
    if (storage === 'input' || storage === 'output')
      report.fail(span, `a WGSL library cannot use '${name}'; make it a parameter`);
  }
}

const passes: readonly Pass[] = [
  convergeAtBarriers('fail'),
  checkPass('check-invariance', warnOfVariance),
  checkPass('check-coherence', warnOfIncoherence),
  programPass('settle-interface', (modules, compilation) =>
    (compilation.linker as Linker).settleInterface(modules, compilation, dialect),
  ),
  programPass('split-resources', splitResources),
  // Buffers are laid out from the source's types, so before those are lowered.
  programPass('lay-out-buffers', layOutBuffers),
  stagePass('merge-buffer-views', mergeBufferViews, ({ options }) => options.preset === 'vulkan'),
  stagePass('remove-disconnected-code', removeDeadCode),
  ...legalisePasses,
  // Barriers and loops are judged after the legaliser has added its routines.
  stagePass('settle-barriers', settleBarriers),
  stagePass('end-loops-on-discard', endLoopsOnDiscard),
  stagePass('tabulate-routines', tabulateUniformly),
  stagePass('unroll-lane-loops', unrollLaneLoops),
  // An `out` parameter is a pointer, and would show what the caller's variable held.
  stagePass('zero-variables', (module) => zeroVariables(module, [], false)),
  stagePass('convert-ports', convertPorts, isProgram),
  stagePass('store-non-finite-initializers', storeNonFiniteInitializers),
  stagePass('raise-indices', raiseIndices),
  stagePass('guard-operations', guardOperations),
  stagePass('access-atomically', accessAtomically),
  stagePass('translate-intrinsics', translateIntrinsics),
  stagePass('translate-lookups', translateLookups),
  stagePass('widen-stores', widenStores),
  stagePass('fit-loops', fitLoops),
  stagePass('separate-cases', separateCases),
  checkPass('check-limits', checkLimits),
  checkPass('warn-of-slow-compiles', warnOfSlowCompiles),
  checkPass('check-fragment', checkFragment),
  checkPass('check-library-ports', checkLibraryPorts, isLibrary),
  programPass('bind-resources', bindResources),
];

export const wgslBackEnd: BackEnd = { output: 'wgsl', passes, emit: emitWgsl };
