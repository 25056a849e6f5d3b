// What a float's exponent tells or changes. No driver can reason a test of bits away, as it may `x != x`.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { like } from './common.ts';
import { isModerate, moderate } from './float-terms.ts';

const normal: Accuracy = {
  domain: { text: 'x is not subnormal', test: (x) => x === 0 || !(Math.abs(x) < 2 ** -126) },
};

const modestPower = {
  text: 'x is zero or has a magnitude from 1e-18 to 1e18, and the power is from -64 to 64',
  test: (x: number, power: number) => isModerate(x) && Math.abs(power) <= 64,
};

const magnitudeBits = (b: Builder, x: Node): Node => b.and(b.floatBitsToUint(x), 0x7fffffff);

const fieldOf = (b: Builder, x: Node): Node => b.toInt(b.shiftRight(magnitudeBits(b, x), 23));

/** Whether a field is neither 0 nor 255. */
const isOrdinary = (b: Builder, field: Node): Node => b.less(b.toUint(b.subtract(field, 1)), 254);

/** The bits of x under the mask, with another exponent field. */
const withField = (b: Builder, x: Node, mask: Node | number, field: Node): Node =>
  b.bitcast('float', b.or(b.and(b.bitcast('int', x), mask), b.shiftLeft(field, 23)));

export const floatBitRules: Rule[] = [
  rule('isNan-from-bits', op.isNan, ['float'], exact, (b, x) => b.less(0x7f800000, magnitudeBits(b, x))),
  rule('isInf-from-bits', op.isInf, ['float'], exact, (b, x) => b.equal(magnitudeBits(b, x), 0x7f800000)),

  rule('ldexp-in-bits', op.ldexp, ['float'], normal, (b, x, power) => {
    const field = b.clamp(b.add(fieldOf(b, x), b.min(power, 255)), 0, 255);
    const mask = b.select(isOrdinary(b, field), like(b, field, 0x807fffff), 0x80000000);
    return b.select(isOrdinary(b, fieldOf(b, x)), withField(b, x, mask, field), x);
  }),

  rule('frexp-in-bits', op.frexp, ['float'], normal, (b, x) =>
    b.select(isOrdinary(b, fieldOf(b, x)), withField(b, x, 0x807fffff, like(b, x, 126, 'int')), x),
  ),

  rule('frexpExponent-from-bits', op.frexpExponent, ['float'], normal, (b, x) =>
    b.select(isOrdinary(b, fieldOf(b, x)), b.subtract(fieldOf(b, x), 126), 0),
  ),

  // These serve a machine that holds integers in floats, and so cannot see a float's bits.
  rule('ldexp-by-exp2', op.ldexp, ['float'], { domain: modestPower }, (b, x, power) =>
    b.multiply(x, b.exp2(b.held(power))),
  ),

  rule('frexp-by-ldexp', op.frexp, ['float'], { domain: moderate }, (b, x) => b.ldexp(x, b.negate(b.frexpExponent(x)))),

  // The logarithm may round across a whole number, so it only finds the nearest power of two to compare with.
  rule('frexpExponent-by-logarithm', op.frexpExponent, ['float'], { domain: moderate }, (b, x) => {
    const magnitude = b.add(b.abs(x), b.multiply(b.setEqual(x, 0), 0.75));
    const nearest = b.floorFinite(b.add(b.log2(magnitude), 0.5));
    return b.holdInt(b.add(nearest, b.setGreaterEqual(magnitude, b.exp2(nearest))));
  }),
];
