// The back end for WGSL to WGSL. A module stays whole, and drops in for its source. The reader has checked it as a
// browser would, and the browser defines its results, so only the types that the device lacks leave any real work.

import { checkInlinedSize } from '../../../link/check-size.ts';
import { exchangeDoublesAsWords } from '../../../lower/exchange-doubles-as-words.ts';
import { prepareFastDoubles } from '../../../lower/fast-doubles.ts';
import { legalisePasses } from '../../../lower/legalise.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import type { WholeBackEnd } from '../../../pipeline/parts.ts';
import { checkPass, type Pass, programPass, stagePass } from '../../../pipeline/pass.ts';
import { foldOverrides } from '../../../transform/fold-overrides.ts';
import { warnOfSlowCompiles } from '../../source/warn-of-slow-compiles.ts';
import { zeroVariables } from '../../source/zero-variables.ts';
import { fitLoops } from '../fit-loops.ts';
import { guardOperations } from '../guard-operations.ts';
import { tabulateUniformly } from '../tabulate-uniformly.ts';
import { widenStores } from '../widen-stores.ts';
import { bindAddedUniforms } from './bind-added-uniforms.ts';
import { chooseCode } from './choose-code.ts';
import { computeWideInitializers } from './compute-wide-initializers.ts';
import { convertEntryPorts } from './convert-entry-ports.ts';
import { emitWhole } from './emit.ts';
import { layOutHalfBuffers } from './lay-out-half-buffers.ts';
import { layOutWideBuffers } from './lay-out-wide-buffers.ts';
import { reflectModules } from './reflect-modules.ts';
import { holdsWide } from './wide-types.ts';

const hasFastDoubles = ({ options }: Compilation): boolean => options.doubles === 'fast';

const passes: readonly Pass[] = [
  checkPass('check-inlined-size', (module, { report }) => checkInlinedSize(module, report)),
  // A pipeline has no 64-bit constants.
  programPass('fold-overrides', (modules, { options, report }) =>
    foldOverrides(modules, options, report, ({ type }) => holdsWide(type)),
  ),
  stagePass('compute-wide-initializers', computeWideInitializers),
  exchangeDoublesAsWords,
  stagePass('prepare-fast-doubles', prepareFastDoubles, hasFastDoubles),
  programPass('bind-added-uniforms', bindAddedUniforms, hasFastDoubles),
  programPass('reflect-modules', reflectModules),
  stagePass('convert-entry-ports', convertEntryPorts),
  stagePass('lay-out-half-buffers', layOutHalfBuffers),
  stagePass('lay-out-wide-buffers', layOutWideBuffers),
  ...legalisePasses,
  stagePass('tabulate-routines', tabulateUniformly),
  // A routine's `out` parameter is a pointer, and would show what the caller's variable held.
  stagePass('zero-variables', (module) => zeroVariables(module, [], false)),
  stagePass('guard-operations', guardOperations),
  stagePass('widen-stores', widenStores),
  stagePass('fit-loops', fitLoops),
  checkPass('warn-of-slow-compiles', warnOfSlowCompiles),
];

export const wholeWgslBackEnd: WholeBackEnd = { output: 'wgsl', choose: chooseCode, passes, emit: emitWhole };
