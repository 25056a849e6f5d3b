// Reports what a machine with narrow floats cannot hold. It looks at the user's own numbers, before lowering adds any.

import { type Module, type Node, shapeOf, walkModule } from '../../../ir/module.ts';
import { isInteger } from '../../../ir/scalars.ts';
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

export function checkFloatFormat(module: Module, compilation: Compilation): Module {
  const { floatFormat, scalars } = machineFor(module, compilation);
  if (!floatFormat) return module;
  const { report, profile, options } = compilation;
  const width = 1 + floatFormat.exponentBits + floatFormat.fractionBits;
  const cause = `${profile.name} has ${width}-bit floats in its ${module.stage} stage`;
  const exact = exactUpTo(floatFormat);
  walkModule(module, ({ kind, args, span }) => {
    const takesDoubles = kind === 'operation' && args.some(({ type }) => isNumeric(type) && type.scalar === 'double');
    if (takesDoubles && options.doubles === 'fast' && !scalars.includes('double'))
      report.fail(span, `${cause}, and fast doubles need two of 32 bits; compute this in another stage`);
    for (const constant of args.flatMap(constantsIn)) {
      const { scalar } = shapeOf(constant);
      for (const lane of (constant.data as number[]).map(Number)) {
        const fate = scalar === 'float' && fateOf(lane, floatFormat);
        if (fate) report.warn(span, `${cause}, so ${fate}; rescale it, or compute this in another stage`);
        // One that no 32-bit float holds either is reported with those of every machine that lacks integers.
        const isLost = isInteger(scalar) && Math.abs(lane) > exact && Math.abs(lane) <= exactUpTo(FLOAT_32);
        if (isLost && !scalars.includes(scalar))
          report.error(
            span,
            `${cause}, which hold integers only up to ${exact}, and this needs ${lane}; use smaller numbers`,
          );
      }
    }
  });
  return module;
}
