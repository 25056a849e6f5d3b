// The opcodes of four-component machines that GLSL has no name for.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { floatType, numericType, vec4Type } from '../../ir/types.ts';
import { type Accuracy, exact, padding, type Rule } from '../../pipeline/rule.ts';
import { everyOperand, floatRule, isExactStep, moderate, whenHeld } from './float-terms.ts';

const one = (b: Builder): Node => b.literal(floatType, 1);

const FLUSHING = 'a machine that flushes subnormals takes operands less than 2^-126 apart as equal';

const bySubtracting: Accuracy = {
  note: `the sign of x - y alone is shorter, but cannot tell NaN from two equal infinities; ${FLUSHING}`,
};

/** Where bools are held in floats, a comparison is itself built from these opcodes, and may take NaN lightly. */
const byComparing = (operation: Operation, compare: (b: Builder, x: Node, y: Node) => Node): Rule => ({
  ...floatRule(`${operation.name}-by-comparing`, operation, exact, (b, x, y) => b.toFloat(compare(b, x, y))),
  suits: ({ scalars }) => scalars.includes('bool'),
});

const comparisons = [
  floatRule('setLess-by-sign', op.setLess, { note: FLUSHING }, (b, x, y) => b.selectNegative(b.subtract(x, y), 1, 0)),
  floatRule(
    'setLess-from-zero',
    op.setLess,
    exact,
    (b, _, y) => b.selectNegative(b.negate(y), 1, 0),
    (x) => x.kind === 'constant' && x.data.every((lane) => lane === 0),
  ),
  byComparing(op.setLess, (b, x, y) => b.less(x, y)),
  floatRule('setLess-by-opposite', op.setLess, exact, (b, x, y) => {
    const atMost = b.setGreaterEqual(y, x);
    return b.multiplyAdd(b.negate(atMost), b.setGreaterEqual(x, y), atMost);
  }),

  byComparing(op.setGreaterEqual, (b, x, y) => b.lessEqual(y, x)),
  // The sum saturates to 1, or to 0 if it is NaN.
  floatRule('setGreaterEqual-by-sign', op.setGreaterEqual, bySubtracting, (b, x, y) =>
    b.selectNegative(b.subtract(x, y), 0, b.saturate(b.add(b.abs(x), b.add(b.abs(y), 1)))),
  ),
  floatRule('setGreaterEqual-by-opposite', op.setGreaterEqual, exact, (b, x, y) =>
    b.subtract(b.setLess(-1, b.multiplyAdd(x, x, b.multiply(y, y))), b.setLess(x, y)),
  ),

  byComparing(op.setEqual, (b, x, y) => b.equal(x, y)),
  floatRule('setEqual-by-order', op.setEqual, exact, (b, x, y) =>
    b.multiply(b.setGreaterEqual(x, y), b.setGreaterEqual(y, x)),
  ),
  // Where the difference is zero or NaN, xy + 1 is at least 1 unless an operand is NaN.
  floatRule('setEqual-by-sign', op.setEqual, bySubtracting, (b, x, y) =>
    b.selectNegative(b.negate(b.abs(b.subtract(x, y))), 0, b.saturate(b.multiplyAdd(x, y, 1))),
  ),

  byComparing(op.setNotEqual, (b, x, y) => b.notEqual(x, y)),
  floatRule('setNotEqual-by-order', op.setNotEqual, exact, (b, x, y) =>
    b.multiplyAdd(b.negate(b.setGreaterEqual(x, y)), b.setGreaterEqual(y, x), 1),
  ),
  floatRule(
    'setNotEqual-by-opposite',
    op.setNotEqual,
    { note: 'the sign of x - y alone is shorter, but takes NaN as equal to everything' },
    (b, x, y) => b.subtract(1, b.setEqual(x, y)),
  ),
];

const selections = [
  floatRule('selectNegative-by-comparing', op.selectNegative, exact, (b, test, x, y) =>
    b.select(b.less(test, 0), x, y),
  ),
  floatRule(
    'selectNegative-by-min-max',
    op.selectNegative,
    {
      domain: { text: 'the chosen operand is not NaN', test: (test, x, y) => !Number.isNaN(test < 0 ? x : y) },
      note: 'interpolating is shorter, but lets a large or infinite operand spoil the one that is chosen',
    },
    (b, test, x, y) => {
      // Overflows to the infinity that lets one operand through and shuts out the other.
      const gate = b.multiply(b.multiplyAdd(b.setLess(test, 0), 2 ** 101, -(2 ** 100)), 2 ** 100);
      return b.max(b.min(gate, x), b.min(b.negate(gate), y));
    },
  ),
  floatRule(
    'selectNegative-of-constants',
    op.selectNegative,
    { eitherZero: true },
    (b, test, x, y) => b.multiplyAdd(b.setLess(test, 0), b.subtract(x, y), y),
    (_, x, y) => isExactStep(y, x),
  ),
];

/** Its product with 0 is 0, and with any other power that LIT meets it is as good as an infinity. */
const LOG_OF_ZERO = -1e18;

const compounds = [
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

export const opcodeRules: Rule[] = [...comparisons, ...selections, ...compounds, ...addresses];
