// Reports where a machine's floats fall short of IEEE 754's: numbers that they cannot hold, and NaN that they do not
// make. It looks at the user's own code, before lowering adds any.

import type { Span } from '../../../ir/diagnostics.ts';
import { type Module, type Node, shapeOf, walkModule } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { isInteger } from '../../../ir/scalars.ts';
import { isOperation } from '../../../ir/simplify.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { isNumeric } from '../../../ir/types.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import { floatText } from '../../../support/float-text.ts';
import { exactUpTo, FLOAT_32, type FloatFormat, intoRange, narrowFloat } from '../../../targets/float-format.ts';

const constantsIn = (node: Node): Node[] =>
  node.kind !== 'constant' ? [] : node.args.length ? node.args.flatMap(constantsIn) : [node];

/** What becomes of a float, where that is more than the loss of its last digits. */
function fateOf(value: number, format: FloatFormat): string | undefined {
  if (!Number.isFinite(value)) return undefined;
  const inRange = intoRange(value, format);
  if (inRange !== value) return `${floatText(value)} becomes ${inRange.toPrecision(3)}`;
  const held = narrowFloat(value, format, 'cut');
  const isCounted = Number.isInteger(value) && Math.abs(value) <= exactUpTo(FLOAT_32);
  return isCounted && held !== value ? `${value} becomes ${held}` : undefined;
}

/** A quotient is a product with the reciprocal, so such a unit does not make NaN in the way that shaders expect. */
function checkNanTests(module: Module, { report, profile }: Compilation): void {
  const cause = `zero times anything is zero in the ${module.stage} stage of ${profile.name}, so 0.0 / 0.0 is 0 and not NaN`;
  walkModule(module, (node) => {
    if (isOperation(node, op.isNan)) report.warn(node.span, `${cause}; test the divisor instead`);
  });
}

function checkNumbers(module: Module, format: FloatFormat, compilation: Compilation): void {
  const { scalars } = machineFor(module, compilation);
  const { report, profile, options } = compilation;
  const width = 1 + format.exponentBits + format.fractionBits;
  const cause = `${profile.name} has ${width}-bit floats in its ${module.stage} stage`;
  const exact = exactUpTo(format);

  const checkConstant = (constant: Node, span: Span): void => {
    const { scalar } = shapeOf(constant);
    for (const lane of (constant.data as number[]).map(Number)) {
      const fate = scalar === 'float' && fateOf(lane, format);
      if (fate) report.warn(span, `${cause}, so ${fate}; rescale it, or compute this in another stage`);
      // One that no 32-bit float holds either is reported with those of every machine that lacks integers.
      const isLost = isInteger(scalar) && Math.abs(lane) > exact && Math.abs(lane) <= exactUpTo(FLOAT_32);
      if (isLost && !scalars.includes(scalar))
        report.error(
          span,
          `${cause}, which hold integers only up to ${exact}, and this needs ${lane}; use smaller numbers`,
        );
    }
  };

  for (const { initializer, span } of summaryOf(module).globals.keys()) {
    for (const constant of initializer ? constantsIn(initializer) : []) checkConstant(constant, span);
  }
  walkModule(module, ({ kind, args, span }) => {
    const takesDoubles = kind === 'operation' && args.some(({ type }) => isNumeric(type) && type.scalar === 'double');
    if (takesDoubles && options.doubles === 'fast' && !scalars.includes('double'))
      report.fail(span, `${cause}, and fast doubles need two of 32 bits; compute this in another stage`);
    for (const constant of args.flatMap(constantsIn)) checkConstant(constant, span);
  });
}

export function checkFloatFormat(module: Module, compilation: Compilation): Module {
  const { floatFormat, registers } = machineFor(module, compilation);
  if (registers?.zeroWins === 'always') checkNanTests(module, compilation);
  if (floatFormat) checkNumbers(module, floatFormat, compilation);
  return module;
}
