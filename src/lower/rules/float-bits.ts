// What a float's exponent tells or changes. No driver can reason a test of bits away, as it may `x != x`.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { like } from './common.ts';
import { moderate } from './float-terms.ts';

const normal: Accuracy = {
  domain: { text: 'x is not subnormal', test: (x) => x === 0 || !(Math.abs(x) < 2 ** -126) },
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

  rule('frexp-by-ldexp', op.frexp, ['float'], { domain: moderate }, (b, x) => b.ldexp(x, b.negate(b.frexpExponent(x)))),

  rule('frexpExponent-from-bits', op.frexpExponent, ['float'], normal, (b, x) =>
    b.select(isOrdinary(b, fieldOf(b, x)), b.subtract(fieldOf(b, x), 126), 0),
  ),
];
