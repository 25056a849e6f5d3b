// The opcodes of four-component machines that GLSL has no name for. The assembly languages bring these rows.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { floatType, numericType, vec4Type } from '../../ir/types.ts';
import { exact, padding, type Rule } from '../../pipeline/rule.ts';
import { equalityRules } from './equalities.ts';
import { everyOperand, floatRule, moderate, whenHeld } from './float-terms.ts';

const one = (b: Builder): Node => b.literal(floatType, 1);

/** Its product with 0 is 0, and with any other power that LIT meets it is as good as an infinity. */
const LOG_OF_ZERO = -1e18;

const compounds = [
  floatRule('cosSin-apart', op.cosSin, exact, (b, x) => b.vector(b.cos(x), b.sin(x))),

  padding(
    floatRule('dotHomogeneous-by-dot4', op.dotHomogeneous, { eitherZero: true }, (b, x, y) =>
      b.dot4(b.vector(x, one(b)), y),
    ),
  ),
  floatRule('dotHomogeneous-by-dot3', op.dotHomogeneous, { eitherZero: true }, (b, x, y) =>
    b.add(b.dot3(x, b.swizzle(y, [0, 1, 2])), b.extract(y, 3)),
  ),

  floatRule(
    'distanceVector-by-lanes',
    op.distanceVector,
    { note: "R300's fragment unit has no swizzle that mixes 1 with other lanes, so there it takes three slots" },
    (b, x, y) => b.vector(one(b), b.multiply(b.extract(x, 1), b.extract(y, 1)), b.extract(x, 2), b.extract(y, 3)),
  ),

  floatRule('expParts-by-lanes', op.expParts, exact, (b, x) => {
    const whole = b.floor(x);
    return b.vector(b.exp2(whole), b.subtract(x, whole), b.exp2(x), one(b));
  }),

  floatRule(
    'logParts-by-lanes',
    op.logParts,
    {
      domain: everyOperand('magnitudes from 1e-37 to 1e37', (x) => Math.abs(x) > 1e-37 && Math.abs(x) < 1e37),
      note: 'just below a power of two the logarithm rounds up to a whole number, and undoing that takes three steps',
    },
    (b, x) => {
      const logarithm = b.log2(b.abs(x));
      const exponent = b.floor(logarithm);
      const significand = b.multiply(b.abs(x), b.exp2(b.negate(exponent)));
      const excess = b.setLess(significand, 1);
      return b.vector(b.subtract(exponent, excess), b.multiplyAdd(significand, excess, significand), logarithm, one(b));
    },
  ),

  floatRule(
    'lit-by-litPositive',
    op.lit,
    {
      eitherZero: true,
      domain: {
        text: `${moderate.text}, and no negative power of 0`,
        test: (x, y, z, w) => moderate.test(x, y, z, w) && (y > 0 || w >= 0),
      },
      note: 'raising the base to 1e-19 is shorter, but then 0 to the power 0.01 is 0.65',
    },
    (b, terms) => {
      // Any positive base gives 1 to the power 0, and no other lane is raised.
      const power = b.extract(terms, 3);
      const isZero = b.setGreaterEqual(b.negate(b.abs(power)), 0);
      return b.litPositive(b.multiplyAdd(isZero, b.constant(vec4Type, [0, 4e18, 0, 0]), terms));
    },
  ),
  floatRule(
    'lit-by-logarithm',
    op.lit,
    {
      ulps: 256,
      eitherZero: true,
      domain: {
        text: `${moderate.text}, a power of 0 or at least 1e-15, and a result below 1e38`,
        test: (x, y, z, w) =>
          moderate.test(x, y, z, w) && (w === 0 || Math.abs(w) > 1e-15) && !(y > 0 && y ** w > 1e38),
      },
      note: 'one step keeps the logarithm of 0 finite, so that 0 to the power 0 is 1',
    },
    (b, terms) => {
      const floors = b.constant(numericType('float', 3), [0, 0, -128]);
      const [diffuse, specular, power] = b.members(b.max(b.swizzle(terms, [0, 1, 3]), floors));
      // GLSL and WGSL leave the logarithm of 0 undefined, and some drivers give -127.
      const logarithm = b.selectNegative(b.negate(specular), b.log2(specular), LOG_OF_ZERO);
      const highlight = b.exp2(b.multiply(logarithm, b.min(power, 128)));
      return b.vector(one(b), diffuse, b.selectNegative(b.negate(diffuse), highlight, 0), one(b));
    },
  ),
];

const addresses = [
  floatRule('floorToInt-by-converting', op.floorToInt, whenHeld, (b, x) => b.toInt(b.floor(x))),
  floatRule('floorToInt-as-held', op.floorToInt, whenHeld, (b, x) => b.hold('int', b.floorFinite(x))),
];

export const opcodeRules: Rule[] = [...equalityRules, ...compounds, ...addresses];
