// The passes that every target's list starts with: the rewrites that do not depend on the kind of output, and the
// refusal of what they cannot supply.

import { cargoOf, joinComponents } from '../interface/components.ts';
import { warnOfLibraryLayouts } from '../interface/lost-qualifiers.ts';
import type { Module } from '../ir/module.ts';
import { checkInlinedSize, checkVariableSizes } from '../link/check-size.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import type { Pass } from '../pipeline/pass.ts';
import { checkPass, programPass, stagePass } from '../pipeline/pass.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import { interpolateConstantVaryings } from './constant-varyings.ts';
import { convertConventions } from './convert-conventions.ts';
import { settleExtensions } from './extensions.ts';
import { prepareFastDoubles } from './fast-doubles.ts';
import { checkFeatures } from './features.ts';
import { rewriteState } from './state.ts';
import { rewriteTextures } from './textures.ts';

function checkStage({ stage, span }: Module, { profile, report }: Compilation): void {
  if (!profile[stage]) report.fail(span, `${profile.name} has no ${stage} shaders; use another target`);
}

const isLibrary = ({ options }: Compilation): boolean => options.exports !== undefined;
const isProgram = (compilation: Compilation): boolean => !isLibrary(compilation);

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
  programPass('interpolate-constant-varyings', (modules, compilation) =>
    interpolateConstantVaryings([...modules], compilation),
  ),
  checkPass('check-inlined-size', (module, { report }) => checkInlinedSize(module, report)),
  checkPass('check-variable-sizes', checkVariableSizes),
  programPass('convert-conventions', convertConventions),
  programPass('rewrite-state', rewriteState),
  programPass('rewrite-textures', rewriteTextures),
  checkPass('check-features', checkFeatures),
  stagePass('prepare-fast-doubles', prepareFastDoubles),
];
