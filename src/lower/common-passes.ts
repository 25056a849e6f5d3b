// The passes that run before every target's list: the rewrites that do not depend on the kind of output, and the
// refusal of what they cannot supply.

import type { Options } from '../api/options.ts';
import { cargoOf, joinComponents } from '../interface/join-components.ts';
import { warnOfLibraryLayouts } from '../interface/lost-qualifiers.ts';
import type { Module } from '../ir/module.ts';
import { checkInlinedSize, checkVariableSizes } from '../link/check-size.ts';
import { type Compilation, isLibrary, isProgram } from '../pipeline/compilation.ts';
import type { Pass } from '../pipeline/pass.ts';
import { checkPass, programPass, stagePass } from '../pipeline/pass.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import { checkFeatures } from './check-features.ts';
import { convertConventions } from './convert-conventions.ts';
import { exchangeDoublesAsWords } from './exchange-doubles-as-words.ts';
import { prepareFastDoubles } from './fast-doubles.ts';
import { interpolateConstantVaryings } from './interpolate-constant-varyings.ts';
import { loosenBlocks } from './loosen-blocks.ts';
import { rewriteTextures } from './rewrite-textures.ts';
import { settleExtensions } from './settle-extensions.ts';
import { chooseTwoSidedColor } from './state/choose-two-sided-color.ts';
import { clampVertexColors } from './state/clamp-vertex-colors.ts';
import { dropIdleOutputs } from './state/drop-idle-outputs.ts';
import { emulateClipDistances } from './state/emulate-clip-distances.ts';
import { emulateNoperspective } from './state/emulate-noperspective.ts';
import { forceAlphaOne } from './state/force-alpha-one.ts';

function checkStage({ stage, span }: Module, { profile, report }: Compilation): void {
  if (!profile[stage]) report.fail(span, `${profile.name} has no ${stage} shaders; use another target`);
}

const isProgramWith =
  (option: keyof Options) =>
  (compilation: Compilation): boolean =>
    Boolean(compilation.options[option]) && isProgram(compilation);

const hasOnlyConstantRegisters = ({ profile: { output, fragment } }: Compilation): boolean =>
  output === 'registers' && !fragment?.features.includes('uniformBlocks');

export const commonPasses: readonly Pass[] = [
  checkPass('check-stages', checkStage),
  checkPass('check-library-layouts', warnOfLibraryLayouts, isLibrary),
  stagePass(
    'join-components',
    (module, compilation) => joinComponents(module, compilation.report, cargoOf(compilation)),
    isProgram,
  ),
  stagePass('remove-dead-code', removeDeadCode),
  programPass('settle-extensions', settleExtensions),
  programPass('interpolate-constant-varyings', interpolateConstantVaryings),
  checkPass('check-inlined-size', (module, { report }) => checkInlinedSize(module, report)),
  checkPass('check-variable-sizes', checkVariableSizes),
  programPass('convert-conventions', convertConventions),
  stagePass('drop-idle-outputs', dropIdleOutputs, isProgram),
  stagePass('clamp-vertex-colors', clampVertexColors, isProgram),
  stagePass('force-alpha-one', forceAlphaOne, isProgramWith('forceAlphaOne')),
  stagePass('choose-two-sided-color', chooseTwoSidedColor, isProgramWith('twoSidedColor')),
  programPass('emulate-clip-distances', emulateClipDistances, isProgram),
  stagePass('emulate-noperspective', emulateNoperspective, isProgram),
  programPass('rewrite-textures', rewriteTextures),
  programPass('loosen-blocks', loosenBlocks, hasOnlyConstantRegisters),
  checkPass('check-features', checkFeatures),
  exchangeDoublesAsWords,
  stagePass('prepare-fast-doubles', prepareFastDoubles),
];
