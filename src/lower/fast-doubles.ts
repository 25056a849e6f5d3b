// What fast doubles need beside their rules. They hide values from the driver behind a zero that it cannot know to be
// zero: a uniform that the host need never set, since a uniform starts as zero. A library does without it where
// it has integers, since its host would have no binding for the uniform.

import type { Builder } from '../ir/builder.ts';
import { type Module, type Node, walkModule } from '../ir/module.ts';
import { contains, floatType, isNumeric, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { type Compilation, isProgram, machineFor } from '../pipeline/compilation.ts';

const ZERO_NAME = 'hiddenZero_';

const isHiddenZero = ({ name, storage, synthetic }: Variable): boolean =>
  Boolean(synthetic) && storage === 'uniform' && name === ZERO_NAME;

const withHiddenZero = ({ variables, span }: Module | Builder): readonly Variable[] =>
  variables.some(isHiddenZero)
    ? variables
    : [...variables, { name: ZERO_NAME, type: floatType, storage: 'uniform', qualifiers: {}, span, synthetic: true }];

export function hiddenZero(b: Builder): Node {
  b.variables = withHiddenZero(b);
  return b.load(b.reference(b.variables.find(isHiddenZero) as Variable));
}

export const isDouble = (type: Type): boolean => isNumeric(type) && type.scalar === 'double';

/** Whether a finite double is too small or too large for a normal float. */
const leavesRange = (x: number): boolean =>
  x !== 0 && Number.isFinite(x) && (Math.abs(x) < 2 ** -126 || !Number.isFinite(Math.fround(x)));

/** The doubles in a constant that become zero or infinite as floats. */
function lostDoubles(node: Node): number[] {
  if (node.kind !== 'constant') return [];
  const own = isDouble(node.type) ? node.data.map(Number).filter(leavesRange) : [];
  return [...own, ...node.args.flatMap(lostDoubles)];
}

/** Warns of constants that no pair holds, and adds the uniform now, since a back end may list those before it lowers. */
export function prepareFastDoubles(module: Module, compilation: Compilation): Module {
  if (compilation.options.doubles !== 'fast' || machineFor(module, compilation).scalars.includes('double'))
    return module;
  let hasDoubles = false;
  walkModule(module, (node) => {
    hasDoubles ||= [node, ...node.args].some(({ type }) => contains(type, isDouble));
    const [lost] = node.args.flatMap(lostDoubles);
    if (lost === undefined) return;
    const cause = `fast doubles have only a float's range, so ${lost} becomes ${Math.abs(lost) < 1 ? 'zero' : 'infinite'}`;
    compilation.report.warn(node.span, `${cause}; rescale it, or use exact doubles`);
  });
  const needsZero = hasDoubles && (isProgram(compilation) || !machineFor(module, compilation).scalars.includes('uint'));
  return needsZero ? { ...module, variables: withHiddenZero(module) } : module;
}
