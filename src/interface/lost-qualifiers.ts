// Warns of the qualifiers that a target cannot honour, where that can show. Those that are emulated, such as
// `noperspective`, are in lower/state/, and those that are features of a machine are in lower/check-features.ts.

import { hasMovedOrigin } from '../ir/conventions.ts';
import * as intrinsics from '../ir/intrinsics.ts';
import { describe } from '../ir/leaves.ts';
import { isAssigned, isMentioned } from '../ir/mentions.ts';
import { type Module, rootVariable, walkModule } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { elementType, type MemoryQualifier, type Qualifiers } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { resourcesOf } from '../link/check-uniforms.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';

/** A variable's own, and for a block those of its members. */
export function allQualifiers({ qualifiers, type, block }: Variable): Qualifiers[] {
  const struct = elementType(type);
  return block && struct.kind === 'struct'
    ? [qualifiers, ...struct.fields.map((field) => field.qualifiers)]
    : [qualifiers];
}

/** For a target that has no `early_fragment_tests`. With no buffer to write, only a discard or a depth shows the order. */
export function warnOfLateTests(module: Module, { report, profile }: Compilation): void {
  if (!module.settings.earlyFragmentTests) return;
  const depth = module.variables.find((output) => output.builtIn === 'fragDepth' && isAssigned(module, output));
  const [discard] = summaryOf(module).discards;
  const cause = `${profile.name} has no early_fragment_tests`;
  if (depth) report.warn(depth.span, `${cause}, so what is written to gl_FragDepth counts; do not write it`);
  if (discard) {
    report.warn(
      discard.span,
      `${cause}, so a discarded fragment leaves depth and stencil alone; write those in a pass of their own`,
    );
  }
}

/** For a target whose only invariant output is the position. */
export function warnOfVariance({ variables }: Module, { report, profile }: Compilation): void {
  const output = variables.find(
    (variable) =>
      variable.storage === 'output' &&
      variable.builtIn !== 'position' &&
      allQualifiers(variable).some(({ invariant }) => invariant),
  );
  if (!output) return;
  const cause = `${profile.name} has 'invariant' only for gl_Position, so ${describe(output)} may round differently in two programs`;
  report.warn(output.span, `${cause}; do not count on its last bits`);
}

const isPromise = (word: MemoryQualifier): boolean => word === 'coherent' || word === 'volatile';

/** What the variable, or a member of it, asks of memory beyond the usual. Only buffers and images can ask. */
export const promisesOf = (variable: Variable): MemoryQualifier[] =>
  allQualifiers(variable).flatMap(({ memory = [] }) => memory.filter(isPromise));

const makesPromise = (variable: Variable): boolean =>
  (variable.storage === 'buffer' || (variable.storage === 'uniform' && variable.qualifiers.memory !== undefined)) &&
  promisesOf(variable).length > 0;

/** For a target on which only atomics carry data between workgroups, or between vertices or fragments. */
export function warnOfIncoherence(module: Module, { report, profile }: Compilation): void {
  const promised = module.variables.filter(makesPromise);
  if (promised.length === 0) return;
  const read = new Set<Variable>();
  walkModule(module, ({ kind, data, args }) => {
    if (kind === 'load' || data === intrinsics.imageLoad) read.add(rootVariable(args[0]));
  });
  const others = module.stage === 'compute' ? 'workgroups' : 'invocations';
  for (const variable of promised.filter((each) => read.has(each) && isMentioned(module, each))) {
    const cause = `${profile.name} has no '${promisesOf(variable)[0]}', so ${describe(variable)} may not show what other ${others} write`;
    report.warn(variable.span, `${cause}; pass such data with atomics`);
  }
}

/** For a target that has no descriptor sets, and one range of bindings for each kind of resource. */
export function warnOfMergedSets(modules: readonly Module[], { report, profile }: Compilation): void {
  const owners = new Map<string, Variable>();
  for (const variable of resourcesOf(modules)) {
    const { binding, set = 0 } = variable.qualifiers;
    if (binding === undefined) continue;
    const key = `${variable.storage} ${elementType(variable.type).kind} ${binding}`;
    const owner = owners.get(key);
    if (owner && (owner.qualifiers.set ?? 0) !== set) {
      const cause = `${profile.name} has no descriptor sets, so ${describe(variable)} and ${describe(owner)} both get binding ${binding}`;
      report.warn(variable.span, `${cause}; number them apart`);
    }
    owners.set(key, variable);
  }
}

/** A library declares no interface of its own, and has no `main` in which to stand in for a qualifier. */
export function warnOfLibraryLayouts(module: Module, compilation: Compilation): void {
  const { conventions } = module;
  const hasLinear = machineFor(module, compilation).features.includes('noperspectiveVaryings');
  for (const variable of module.variables) {
    const { name, qualifiers, span } = variable;
    const isPosition = variable.builtIn === 'fragCoord';
    const lost =
      (qualifiers.component && 'component') ||
      (qualifiers.interpolation === 'noperspective' && !hasLinear && 'noperspective') ||
      (isPosition && hasMovedOrigin(conventions) && 'origin_upper_left') ||
      (isPosition && conventions.pixelCenter === 'integer' && 'pixel_center_integer');
    if (lost && isMentioned(module, variable))
      compilation.report.warn(span, `a library ignores '${lost}' on '${name}'; pass the value as a parameter`);
  }
}
