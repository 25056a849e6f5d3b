// The GLSL back end: reshapes each stage until its dialect can say all of it, and prints it.

import { warnOfLateTests, warnOfMergedSets } from '../../interface/lost-qualifiers.ts';
import type { Module } from '../../ir/module.ts';
import type { Storage } from '../../ir/variable.ts';
import { convergeAtBarriers } from '../../lower/barriers/converge-at-barriers.ts';
import { legalisePasses } from '../../lower/legalise.ts';
import { loosenBlocks } from '../../lower/loosen-blocks.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { BackEnd, Emitted } from '../../pipeline/parts.ts';
import type { Pass } from '../../pipeline/pass.ts';
import { checkPass, programPass, stagePass } from '../../pipeline/pass.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { checkLimits } from '../source/check-limits.ts';
import { endLoopsOnDiscard } from '../source/end-loops-on-discard.ts';
import { withLibraryNames } from '../source/library-names.ts';
import { Names } from '../source/names.ts';
import { tabulateRoutines } from '../source/table/tabulate-routines.ts';
import { unrollLaneLoops } from '../source/unroll-lane-loops.ts';
import { warnOfSlowCompiles } from '../source/warn-of-slow-compiles.ts';
import { zeroVariables } from '../source/zero-variables.ts';
import { addColorOutput } from './add-color-output.ts';
import { assignBindings } from './assign-bindings.ts';
import { copyArrays } from './copy-arrays.ts';
import { countLoops } from './count-loops.ts';
import type { Ability } from './dialect.ts';
import { dialectOf, has } from './dialect.ts';
import { dropUnusedGlobals } from './drop-unused-globals.ts';
import { fitOperations } from './fit-operations.ts';
import { flattenArrays } from './flatten-arrays.ts';
import { keepPrecision } from './keep-precision.ts';
import { makeAwkwardBuffersRaw } from './make-buffers-raw.ts';
import { glslNaming } from './naming.ts';
import { preludeOf } from './prelude.ts';
import { GlslPrinter } from './printer.ts';
import { listResources, reflectResources } from './reflect.ts';
import { refuseUnspeakable } from './refuse-unspeakable.ts';
import { removeIntegerPorts } from './remove-integer-ports.ts';
import { replaceSwitches } from './replace-switches.ts';
import { searchIndices } from './search-indices.ts';
import { settlePorts } from './settle-ports.ts';
import { useBuiltIns } from './use-built-ins.ts';
import { usePrelude } from './use-prelude.ts';
import { warnOfDeviceLimits } from './warn-of-device-limits.ts';
import { wrapInnerArrays } from './wrap-inner-arrays.ts';

// When a pass applies.
const having =
  (ability: Ability) =>
  (compilation: Compilation): boolean =>
    has(dialectOf(compilation), ability);
const lacking =
  (ability: Ability) =>
  (compilation: Compilation): boolean =>
    !has(dialectOf(compilation), ability);
const isEs = (compilation: Compilation): boolean => dialectOf(compilation).es;
const runsAfterDiscard = (compilation: Compilation): boolean => dialectOf(compilation).runsAfterDiscard === true;
const needsColor = (compilation: Compilation): boolean =>
  dialectOf(compilation).needsColor === true && !compilation.options.exports;
const hasPrelude = ({ options }: Compilation): boolean => preludeOf(options) !== undefined;

function zeroUnset(module: Module, compilation: Compilation): Module {
  const unset: Storage[] = dialectOf(compilation).zeroesVariables ? ['output'] : ['output', 'local', 'private'];
  return zeroVariables(module, unset, compilation.options.exports !== undefined);
}

const passes: readonly Pass[] = [
  convergeAtBarriers('warn'),
  // The interface, and its reflection.
  programPass('loosen-blocks', loosenBlocks, lacking('uniformBlocks')),
  checkPass('warn-of-late-tests', warnOfLateTests, lacking('earlyFragmentTests')),
  programPass('warn-of-merged-sets', (modules, compilation) => {
    warnOfMergedSets(modules, compilation);
    return modules;
  }),
  stagePass('add-color-output', addColorOutput, needsColor),
  stagePass('remove-integer-ports', removeIntegerPorts, lacking('inAndOut')),
  programPass('settle-interface', settlePorts),
  programPass('make-buffers-raw', makeAwkwardBuffersRaw),
  programPass('list-resources', listResources),

  // Operations and types. A switch goes first, since its tests are operations that the machine may lack.
  stagePass('keep-precision', keepPrecision, isEs),
  stagePass('replace-switches', replaceSwitches, lacking('switches')),
  ...legalisePasses,
  stagePass('drop-unused-globals', dropUnusedGlobals),
  stagePass('flatten-arrays', flattenArrays),
  programPass('wrap-inner-arrays', wrapInnerArrays),

  // Statements. Where an index must be made of loop counters, the search waits until the loops have theirs.
  stagePass('search-indices', searchIndices, having('anyIndex')),
  stagePass('zero-variables', zeroUnset),
  stagePass('copy-arrays', copyArrays, lacking('arrayValues')),
  stagePass('count-loops', countLoops),
  stagePass('end-loops-on-discard', endLoopsOnDiscard, runsAfterDiscard),
  stagePass('tabulate-routines', tabulateRoutines, having('unsignedIntegers')),
  stagePass('unroll-lane-loops', unrollLaneLoops),
  stagePass('search-uncounted-indices', searchIndices, lacking('anyIndex')),
  stagePass('fit-operations', fitOperations),
  stagePass('remove-leftover-code', removeDeadCode),

  checkPass('check-limits', checkLimits),
  checkPass('warn-of-slow-compiles', warnOfSlowCompiles),
  checkPass('refuse-unspeakable', refuseUnspeakable),
  programPass('warn-of-device-limits', warnOfDeviceLimits),

  // Declarations.
  programPass('assign-bindings', assignBindings),
  stagePass('use-prelude', usePrelude, hasPrelude),
  stagePass('use-built-ins', useBuiltIns),
];

function emit(modules: readonly Module[], compilation: Compilation): Emitted[] {
  const naming = withLibraryNames(glslNaming(modules, compilation), modules[0], compilation);
  const names = Names.of(modules, naming, compilation.options.minify);
  reflectResources(modules, names, compilation);
  return modules.map((module, index) => new GlslPrinter(module, names[index], compilation).print());
}

export const glslBackEnd: BackEnd = { output: 'glsl', passes, emit };
