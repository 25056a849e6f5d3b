// What a float's exponent tells or changes, on a machine that holds integers in floats, and so cannot see its bits.

import * as op from '../../ir/operations.ts';
import { type Rule, rule } from '../../pipeline/rule.ts';
import { isModerate, moderate } from './float-terms.ts';

const modestPower = {
  text: 'x is zero or has a magnitude from 1e-18 to 1e18, and the power is from -64 to 64',
  test: (x: number, power: number) => isModerate(x) && Math.abs(power) <= 64,
};

export const heldExponentRules: Rule[] = [
  rule('ldexp-by-exp2', op.ldexp, ['float'], { domain: modestPower }, (b, x, power) =>
    b.multiply(x, b.exp2(b.held(power))),
  ),

  // The logarithm may round across a whole number, so it only finds the nearest power of two to compare with.
  rule('frexpExponent-by-logarithm', op.frexpExponent, ['float'], { domain: moderate }, (b, x) => {
    const magnitude = b.add(b.abs(x), b.multiply(b.setEqual(x, 0), 0.75));
    const nearest = b.floorFinite(b.add(b.log2(magnitude), 0.5));
    return b.holdInt(b.add(nearest, b.setGreaterEqual(magnitude, b.exp2(nearest))));
  }),
];
