// The GLSL back end: reshapes each stage until its dialect can say all of it, and prints it.

import { describeResources } from '../../interface/describe-resources.ts';
import { emittedNameOf, setEmittedName } from '../../interface/emitted-names.ts';
import { warnOfLateTests, warnOfMergedSets } from '../../interface/lost-qualifiers.ts';
import { type Module, type Node, rootVariable } from '../../ir/module.ts';
import { isWide } from '../../ir/scalars.ts';
import { contains, isNumeric, isTexture, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { commonPasses } from '../../lower/common-passes.ts';
import { legalise } from '../../lower/legalise.ts';
import { planFor } from '../../lower/plan.ts';
import { makeBuffersRaw } from '../../lower/raw-buffers.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import type { BackEnd } from '../../pipeline/parts.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { Retyping, retype } from '../../transform/retype.ts';
import { checkLimits } from '../source/check-limits.ts';
import { endLoopsOnDiscard } from '../source/end-loops-on-discard.ts';
import { Names, type Naming } from '../source/names.ts';
import { zeroVariables } from '../source/zero-variables.ts';
import { copyArrays } from './copy-arrays.ts';
import { countLoops } from './count-loops.ts';
import { countersOf, indexExpression } from './counters.ts';
import { warnOfDeviceLimits } from './device-limits.ts';
import { has, isReserved } from './dialect.ts';
import { fitOperations } from './fit-operations.ts';
import { flattenArrays } from './flatten-arrays.ts';
import { keepPrecision } from './keep-precision.ts';
import { settlePorts } from './ports.ts';
import { GlslPrinter } from './printer.ts';
import { reflectResources } from './reflect.ts';
import { refuseUnspeakable, structDepth } from './refuse.ts';
import { replaceSwitches } from './replace-switches.ts';
import { assignBindings, dropUnusedResources, loosenBlocks } from './resources.ts';
import { type IndexDemand, searchIndices } from './search-indices.ts';
import { declaredByThree, globalsOfThree, isReservedByThree } from './three.ts';

const isBeyondGlsl = (type: Type): boolean =>
  type.kind === 'struct'
    ? type.fields.some(({ qualifiers: { offset, align } }) => offset !== undefined || align !== undefined)
    : isNumeric(type) && isWide(type.scalar);

function needsRawBuffer(
  { type, storage, qualifiers, block }: Variable,
  { deepestStruct = Infinity }: GlslDialect,
): boolean {
  if (storage !== 'buffer' && (storage !== 'uniform' || !block)) return false;
  const hasOtherPacking = storage === 'uniform' && qualifiers.packing === 'std430';
  return hasOtherPacking || contains(type, isBeyondGlsl) || structDepth(type) > deepestStruct;
}

function indexDemand(module: Module, dialect: GlslDialect): IndexDemand {
  const counters = has(dialect, 'modern') ? undefined : countersOf(module);
  return ({ args: [base, index] }: Node) => {
    const isResource = contains(base.type, isTexture) || (base.kind === 'variable' && base.data.block);
    if (isResource) return has(dialect, 'indexedResources') ? undefined : 'constant';
    if (module.stage === 'fragment' && rootVariable(base).storage === 'output') return 'constant';
    // Section 5 of GLSL ES 1.00's Appendix A lets a vertex shader index its uniforms freely.
    const isFree = module.stage === 'vertex' && base.kind === 'variable' && base.data.storage === 'uniform';
    return !counters || isFree || indexExpression(index, counters) ? undefined : 'counter';
  };
}

function reshape(source: Module, compilation: Compilation, nesting: Retyping): Module {
  const { options, report, profile } = compilation;
  const dialect = profile.glsl as GlslDialect;
  const machine = machineFor(source, compilation);
  const isModern = has(dialect, 'modern');
  let module = source;
  if (dialect.es) module = keepPrecision(module, planFor(machine, options, compilation.rules).capabilities);
  // A switch's tests are operations, which the machine may lack.
  if (!isModern) module = replaceSwitches(module);
  module = legalise(module, compilation);
  dropUnusedResources(module, machine);
  if (!machine.features.includes('arraysOfArrays') && nesting.affects(module))
    module = retype(flattenArrays(module, dialect, report), nesting);
  if (isModern) module = searchIndices(module, indexDemand(module, dialect), report);
  module = zeroVariables(
    module,
    dialect.zeroesVariables ? ['output'] : ['output', 'local', 'private'],
    options.exports !== undefined,
  );
  if (!isModern) module = removeDeadCode(copyArrays(module, report));
  if (machine.control.loops === 'counted') module = removeDeadCode(countLoops(module, compilation));
  if (dialect.runsAfterDiscard) module = endLoopsOnDiscard(module);
  if (!isModern) module = searchIndices(module, indexDemand(module, dialect), report);
  module = fitOperations(module, dialect);
  return module === source ? module : removeDeadCode(module);
}

const emitGlsl: BackEnd['emit'] = (linked, compilation) => {
  const { options, report, profile } = compilation;
  const isThree = options.preset === 'three';
  const naming: Naming = {
    overloads: true,
    emittedNameOf: (variable) => emittedNameOf(variable, compilation),
    isReserved: (name) => isReserved(name) || (isThree && isReservedByThree(name)),
  };
  const nesting = new Retyping({ wrapsInnerArrays: true });
  for (const module of linked) loosenBlocks(module, compilation);
  if (!has(compilation.profile.glsl as GlslDialect, 'bindings'))
    for (const module of linked) warnOfLateTests(module, compilation);
  warnOfMergedSets(linked, compilation);
  const settled = makeBuffersRaw(settlePorts(linked, compilation, naming), (variable) =>
    needsRawBuffer(variable, profile.glsl as GlslDialect),
  );
  const resources = describeResources(settled, compilation);
  const modules = settled.map((module) => reshape(module, compilation, nesting));
  for (const module of modules) {
    checkLimits(module, compilation);
    refuseUnspeakable(module, compilation);
    for (const variable of module.variables) {
      const isGiven = variable.name === 'gl_DepthRange' || (isThree && declaredByThree(module, variable));
      if (isGiven) setEmittedName(variable, variable.name, compilation);
    }
  }
  warnOfDeviceLimits(modules, compilation);
  assignBindings(modules);
  const names = Names.of(
    modules,
    { ...naming, globals: isThree ? modules.flatMap(globalsOfThree) : [] },
    options.minify,
  );
  for (const entry of modules[0].entries) {
    if (names[0].get(entry) === entry.name) continue;
    report.error(
      entry.span,
      `'${entry.name}' cannot be exported under its own name, which is reserved or taken; rename it`,
    );
  }
  report.throwIfFailed();
  reflectResources(modules, names, resources, compilation);
  return modules.map((module, index) => new GlslPrinter(module, names[index], compilation).print());
};

export const glslBackEnd: BackEnd = { output: 'glsl', passes: commonPasses, emit: emitGlsl };
