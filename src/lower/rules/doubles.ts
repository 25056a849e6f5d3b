// Double functions in other double operations, with every step in its evaluator's order, so the bits agree.
// They serve soft doubles, pairs of floats, and a machine whose own doubles lack a function.

import type { Builder } from '../../ir/builder.ts';
import { frexpExponent, ldexp } from '../../ir/ieee.ts';
import type { Node } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { type Expansion, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { like, negateIf } from './common.ts';

const inDoubles = (operation: Operation, body: Expansion): Rule =>
  rule(`${operation.name}-in-doubles`, operation, ['double'], exact, body);

/** For a formula that a half rounds at each step too. */
const stepwise = (operation: Operation, body: Expansion): Rule =>
  rule(`${operation.name}-step-by-step`, operation, ['double', 'float16'], exact, body);

/** Gives a magnitude the sign of x. Where x is zero, the magnitude must be too. */
const signedAs = (b: Builder, x: Node, magnitude: Node): Node =>
  b.select(b.equal(x, 0), x, negateIf(b, b.less(x, 0), magnitude));

/** The k for a constant that is 2^k in every lane. */
function powerOf(node: Node): number | undefined {
  const value = Number(uniformLane(node));
  const power = frexpExponent(value) - 1;
  return ldexp(1, power) === value ? power : undefined;
}

/** Changing the exponent is far shorter than a product or a quotient, and rounds the same way. */
const byScaling = (name: string, operation: Operation, factor: 0 | 1, direction: 1 | -1): Rule =>
  rule(
    name,
    operation,
    ['double'],
    exact,
    (b, ...operands) => b.ldexp(operands[1 - factor], direction * Number(powerOf(operands[factor]))),
    (...operands) => powerOf(operands[factor]) !== undefined,
  );

export const doubleRules: Rule[] = [
  byScaling('multiply-power-of-two', op.multiply, 0, 1),
  byScaling('multiply-by-power-of-two', op.multiply, 1, 1),
  byScaling('divide-by-power-of-two', op.divide, 1, -1),
  // The routine treats its operands differently, and a driver can fold the work on the second.
  rule(
    'multiply-with-constant-last',
    op.multiply,
    ['double'],
    exact,
    (b, x, y) => b.multiply(y, x),
    (x, y) => x.kind === 'constant' && y.kind !== 'constant',
  ),

  // Subtracting from +0 turns either zero into +0.
  inDoubles(op.abs, (b, x) => b.select(b.less(0, x), x, b.subtract(0, x))),
  inDoubles(op.sign, (b, x) => b.select(b.less(x, 0), -1, b.toDouble(b.less(0, x)))),
  inDoubles(op.lessEqual, (b, x, y) => b.or(b.less(x, y), b.equal(x, y))),
  inDoubles(op.isInf, (b, x) => b.less(Number.MAX_VALUE, b.abs(x))),
  inDoubles(op.inverseSqrt, (b, x) => b.reciprocal(b.sqrt(x))),

  // From 2^52 on every double is whole, and `fract` of an infinity is NaN.
  inDoubles(op.floor, (b, x) => b.select(b.less(b.abs(x), 2 ** 52), b.subtract(x, b.fract(x)), x)),
  inDoubles(op.trunc, (b, x) => signedAs(b, x, b.floor(b.abs(x)))),

  // Adding a half first would itself round, both just under a half and above 2^52.
  inDoubles(op.roundEven, (b, x) => {
    const whole = b.floor(b.abs(x));
    const rest = b.subtract(b.abs(x), whole);
    const half = b.multiply(whole, 0.5);
    const isUp = b.or(b.less(0.5, rest), b.and(b.equal(rest, 0.5), b.less(b.floor(half), half)));
    return signedAs(b, x, b.add(whole, b.toDouble(isUp)));
  }),

  inDoubles(op.modf, (b, x) => signedAs(b, x, b.select(b.isInf(x), 0, b.fract(b.abs(x))))),
  stepwise(op.mod, (b, x, y) => b.subtract(x, b.multiply(y, b.floor(b.divide(x, y))))),
  stepwise(op.mix, (b, x, y, weight) => b.add(b.multiply(x, b.subtract(1, weight)), b.multiply(y, weight))),
  inDoubles(op.step, (b, edge, x) => b.select(b.less(x, edge), like(b, x, 0), 1)),

  stepwise(op.smoothstep, (b, start, end, x) => {
    const t = b.clamp(b.divide(b.subtract(x, start), b.subtract(end, start)), 0, 1);
    return b.multiply(b.multiply(t, t), b.subtract(3, b.multiply(t, 2)));
  }),
];
