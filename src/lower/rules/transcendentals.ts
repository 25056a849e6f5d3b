// Powers, and inverse and hyperbolic functions, in terms of `exp2`, `log2` and polynomials.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { type Accuracy, exact, type Rule } from '../../pipeline/rule.ts';
import { everyOperand, floatRule, moderate, polynomial, signOrOne } from './float-terms.ts';

const { abs, LN2, LOG2E, PI } = Math;

// Minimax fits on [0, 1]: of acos(x) / sqrt(1 - x), with the constant term held at π/2, and of atan(x) / x in x².
const ARC_COSINE = [-0.021641395, 0.077981368, -0.21330132, PI / 2];
const ARC_TANGENT = [0.020844325, -0.085154804, 0.18015831, -0.33030456, 0.99986632];

const below = (limit: number) => everyOperand(`magnitudes below ${limit}`, (x) => abs(x) < limit);
const growing: Accuracy = { ulps: 128, domain: below(87), note: 'the error grows with x, from about 2 ulp' };
const logarithmic: Accuracy = { ulps: 4, absolute: 4e-7, domain: below(1e18) };

const growthAndDecay = (b: Builder, x: Node): Node[] => [b.exp(x), b.exp(b.negate(x))];

export const transcendentalRules: Rule[] = [
  floatRule('radians-by-multiplying', op.radians, { ulps: 1 }, (b, x) => b.multiply(x, PI / 180)),
  floatRule('degrees-by-multiplying', op.degrees, { ulps: 1 }, (b, x) => b.multiply(x, 180 / PI)),

  floatRule('exp-by-exp2', op.exp, growing, (b, x) => b.exp2(b.multiply(x, LOG2E))),
  floatRule('log-by-log2', op.log, { ulps: 2 }, (b, x) => b.multiply(b.log2(x), LN2)),
  floatRule(
    'pow-by-logarithm',
    op.pow,
    {
      ulps: 256,
      domain: {
        text: 'x > 0, or x = 0 with y > 0, and a result below 1e38',
        test: (x, y) => Number.isFinite(x + y) && (x > 0 || (Object.is(x, 0) && y > 0)) && x ** y < 1e38,
      },
      note: "the error grows with the result's exponent, from about 2 ulp",
    },
    (b, x, y) => b.exp2(b.multiply(b.log2(x), y)),
  ),
  floatRule(
    'pow-by-squaring',
    op.pow,
    { domain: { text: 'x is not negative', test: (x) => x >= 0 } },
    (b, x) => b.multiply(x, x),
    (_, y) => uniformLane(y) === 2,
  ),

  floatRule('tan-by-dividing', op.tan, { ulps: 3 }, (b, x) => b.divide(b.sin(x), b.cos(x))),
  floatRule('acos-by-polynomial', op.acos, { absolute: 5e-5 }, (b, x) => {
    const size = b.abs(x);
    const angle = b.multiply(b.sqrt(b.subtract(1, size)), polynomial(b, size, ARC_COSINE));
    return b.abs(b.subtract(angle, b.selectNegative(x, PI, 0)));
  }),
  floatRule('asin-by-acos', op.asin, { absolute: 3e-7 }, (b, x) => b.subtract(PI / 2, b.acos(x))),
  floatRule('atan-by-atan2', op.atan, exact, (b, x) => b.atan2(x, 1)),
  floatRule(
    'atan2-by-polynomial',
    op.atan2,
    {
      absolute: 1.3e-5,
      domain: {
        text: `${moderate.text}, but not -0`,
        test: (y, x) => moderate.test(y, x) && !Object.is(y, -0) && !Object.is(x, -0),
      },
    },
    (b, y, x) => {
      const [height, width] = [b.abs(y), b.abs(x)];
      // Saturating turns the NaN of 0 / 0 into 0.
      const slope = b.saturate(b.divide(b.min(height, width), b.max(height, width)));
      const octant = b.multiply(slope, polynomial(b, b.multiply(slope, slope), ARC_TANGENT));
      const quadrant = b.abs(b.subtract(octant, b.selectNegative(b.subtract(width, height), PI / 2, 0)));
      return b.multiply(b.abs(b.subtract(quadrant, b.selectNegative(x, PI, 0))), signOrOne(b, y));
    },
  ),

  floatRule('sinh-by-exp', op.sinh, { ulps: 2, absolute: 2e-7, domain: below(87) }, (b, x) =>
    b.multiply(b.subtract(...growthAndDecay(b, x)), 0.5),
  ),
  floatRule('cosh-by-exp', op.cosh, { ulps: 2, domain: below(87) }, (b, x) =>
    b.multiply(b.add(...growthAndDecay(b, x)), 0.5),
  ),
  // The quotient of sinh and cosh would be NaN once both overflow.
  floatRule('tanh-by-exp', op.tanh, { absolute: 3e-7 }, (b, x) =>
    b.multiplyAdd(b.reciprocal(b.add(b.exp2(b.multiply(x, 2 * LOG2E)), 1)), -2, 1),
  ),
  floatRule('asinh-by-log', op.asinh, logarithmic, (b, x) =>
    b.multiply(b.log(b.add(b.abs(x), b.sqrt(b.multiplyAdd(x, x, 1)))), signOrOne(b, x)),
  ),
  floatRule(
    'acosh-by-log',
    op.acosh,
    { ...logarithmic, domain: everyOperand('x from 1 to 1e18', (x) => x >= 1 && x < 1e18) },
    (b, x) => b.log(b.add(x, b.sqrt(b.multiply(b.subtract(x, 1), b.add(x, 1))))),
  ),
  floatRule('atanh-by-log', op.atanh, logarithmic, (b, x) =>
    b.multiply(b.log2(b.divide(b.add(1, x), b.subtract(1, x))), LN2 / 2),
  ),
];
