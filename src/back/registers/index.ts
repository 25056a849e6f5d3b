// The back end for four-component register machines.

import { warnOfLateTests, warnOfMergedSets } from '../../interface/lost-qualifiers.ts';
import type { Module } from '../../ir/module.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { BackEnd } from '../../pipeline/parts.ts';
import { checkPass, type Pass, programPass, stagePass } from '../../pipeline/pass.ts';
import { checkSystemValues } from './check-system-values.ts';
import { dropUnreadVaryings } from './drop-unread-varyings.ts';
import { emitStages } from './emit.ts';
import { keepTablesInConstants } from './keep-tables-in-constants.ts';
import { superviseChip } from './radeon/supervise.ts';
import { selectInstructions } from './select/index.ts';
import { unitFor } from './select/kept.ts';
import { listUniforms } from './select/uniforms.ts';
import { straighteningPasses } from './straighten/index.ts';
import { lacksWindowPosition, supplyWindowPosition } from './supply-window-position.ts';

function refuseLibrary({ span }: Module, { options, profile, report }: Compilation): void {
  if (options.exports) report.fail(span, `${profile.name} has no functions to export; use a GLSL or WGSL target`);
}

function checkEarlyTests(module: Module, compilation: Compilation): void {
  if (unitFor(module, compilation).syntax !== 'tgsi') warnOfLateTests(module, compilation);
}

function checkSets(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  warnOfMergedSets(modules, compilation);
  return modules;
}

const passes: readonly Pass[] = [
  checkPass('refuse-library', refuseLibrary),
  checkPass('check-early-tests', checkEarlyTests),
  programPass('check-sets', checkSets),
  programPass('supply-window-position', supplyWindowPosition, lacksWindowPosition),
  stagePass('keep-tables-in-constants', keepTablesInConstants),
  programPass('list-resources', listUniforms),
  // Only a straightened fragment stage shows which varyings it really reads.
  ...straighteningPasses('fragment'),
  programPass('drop-unread-varyings', dropUnreadVaryings),
  ...straighteningPasses('vertex'),
  checkPass('check-system-values', checkSystemValues),
];

const emit: BackEnd['emit'] = (modules, compilation) =>
  emitStages(
    selectInstructions(modules, compilation),
    compilation,
    modules.map(({ assembly }) => assembly?.original),
  );

export const registerBackEnd: BackEnd = { output: 'registers', passes, emit, supervise: superviseChip };
