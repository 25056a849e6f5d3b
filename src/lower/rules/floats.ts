// Arithmetic on floats, in terms of simpler arithmetic.

import { integers, numbers, type Operation, reals } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { type Accuracy, type Expansion, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { finite, floatRule, isExactStep, isModerate, LARGEST_FLOAT, moderate, notNaN } from './float-terms.ts';

const { abs, log2, round } = Math;

const isPowerOfTwo = (x: number): boolean => isModerate(x) && abs(x) === 2 ** round(log2(abs(x))) && x !== 0;

/** Elsewhere the last bit of the quotient decides between 0 and y. */
function hasClearQuotient(x: number, y: number): boolean {
  const quotient = x / y;
  const isMultiple = round(quotient) * y === x;
  const isClear = abs(quotient - round(quotient)) > (abs(quotient) + 1) / 2 ** 20;
  return isModerate(x) && isModerate(y) && abs(quotient) < 2 ** 20 && (isMultiple || isClear);
}

const clearQuotient = {
  text: 'x / y is below 2^20, and is either whole or not within rounding of it',
  test: hasClearQuotient,
};

const floored: Accuracy = {
  relative: 2 ** -22,
  eitherZero: true,
  domain: clearQuotient,
  note: 'a GPU divides by a reciprocal, so 41 / 41 can fall short of 1; the last step turns that y into 0',
};

const flooredRest: Expansion = (b, x, y) => b.multiplyAdd(b.negate(y), b.floorFinite(b.divide(x, y)), x);

const interpolated: Accuracy = {
  relative: 2 ** -21,
  eitherZero: true,
  domain: {
    text: `${moderate.text}, and a weight from 0 to 1`,
    test: (x, y, t) => moderate.test(x, y) && t >= 0 && t <= 1,
  },
};

/** Two rows, because the one for floats promises nothing about NaN. */
const byComparing = (operation: Operation, body: Expansion): Rule[] => [
  rule(`${operation.name}-by-comparing`, operation, [...integers, 'double'], exact, body),
  floatRule(`${operation.name}-by-comparing-floats`, operation, { domain: notNaN }, body),
];

export const floatRules: Rule[] = [
  rule('subtract-by-negating', op.subtract, numbers, exact, (b, x, y) => b.add(x, b.negate(y))),
  rule('negate-by-multiplying', op.negate, reals, exact, (b, x) => b.multiply(x, -1)),
  floatRule('abs-by-max', op.abs, { eitherZero: true }, (b, x) => b.max(x, b.negate(x))),
  ...byComparing(op.min, (b, x, y) => b.select(b.less(y, x), y, x)),
  ...byComparing(op.max, (b, x, y) => b.select(b.less(x, y), y, x)),
  floatRule('multiplyAdd-in-two-steps', op.multiplyAdd, exact, (b, x, y, z) => b.add(b.multiply(x, y), z)),
  floatRule('fma-unfused', op.fma, exact, (b, x, y, z) => b.multiplyAdd(x, y, z)),

  floatRule('sign-by-selecting', op.sign, exact, (b, x) => b.selectNegative(x, -1, b.setLess(0, x))),
  floatRule('sign-by-comparing', op.sign, exact, (b, x) => b.subtract(b.setLess(0, x), b.setLess(x, 0))),

  rule('clamp-by-min-max', op.clamp, numbers, exact, (b, x, low, high) => b.min(b.max(x, low), high)),
  floatRule(
    'clamp-by-saturating',
    op.clamp,
    { eitherZero: true, domain: notNaN },
    (b, x) => b.saturate(x),
    (_, low, high) => uniformLane(low) === 0 && uniformLane(high) === 1,
  ),
  // `max` keeps its first operand when the second is NaN.
  floatRule('saturate-by-min-max', op.saturate, exact, (b, x) => b.min(b.max(0, x), 1)),
  floatRule('saturate-by-clamping', op.saturate, { eitherZero: true, domain: notNaN }, (b, x) => b.clamp(x, 0, 1)),

  // As short as x + t(y - x), which loses a small y beside a large x at t = 1.
  floatRule('mix-by-two-products', op.mix, { ...interpolated, note: 'exact at the weights 0 and 1' }, (b, x, y, t) =>
    b.multiplyAdd(t, y, b.multiplyAdd(b.negate(t), x, x)),
  ),
  floatRule(
    'mix-from-zero',
    op.mix,
    { eitherZero: true, domain: finite },
    (b, _, y, t) => b.multiply(y, t),
    (x) => uniformLane(x) === 0,
  ),
  floatRule(
    'mix-to-zero',
    op.mix,
    interpolated,
    (b, x, _, t) => b.multiplyAdd(b.negate(t), x, x),
    (_, y) => uniformLane(y) === 0,
  ),
  floatRule(
    'mix-of-constants',
    op.mix,
    interpolated,
    (b, x, y, t) => b.multiplyAdd(t, b.subtract(y, x), x),
    isExactStep,
  ),

  floatRule('step-by-sign', op.step, exact, (b, edge, x) => b.selectNegative(b.subtract(x, edge), 0, 1)),
  floatRule('step-by-comparing', op.step, { domain: notNaN }, (b, edge, x) => b.setGreaterEqual(x, edge)),
  floatRule(
    'smoothstep-by-formula',
    op.smoothstep,
    {
      domain: { text: `${moderate.text}, and edges that differ`, test: (a, z, x) => moderate.test(a, z, x) && a !== z },
    },
    (b, start, end, x) => {
      const t = b.saturate(b.divide(b.subtract(x, start), b.subtract(end, start)));
      return b.multiply(b.multiply(t, t), b.multiplyAdd(t, -2, 3));
    },
  ),
  floatRule(
    'smoothstep-with-rising-edges',
    op.smoothstep,
    exact,
    (b, start, end, x) => b.smoothstepRising(start, end, x),
    (start, end) =>
      start.kind === 'constant' && end.kind === 'constant' && start.data.every((edge, lane) => edge < end.data[lane]),
  ),

  floatRule('divide-by-reciprocal', op.divide, { ulps: 2, domain: moderate }, (b, x, y) =>
    b.multiply(x, b.reciprocal(y)),
  ),
  rule('reciprocal-by-dividing', op.reciprocal, reals, exact, (b, x) => b.divide(1, x)),

  {
    ...floatRule('mod-by-floor', op.mod, floored, (b, x, y) => {
      const rest = flooredRest(b, x, y);
      return b.multiply(rest, b.setLess(b.abs(rest), b.abs(y)));
    }),
    suits: ({ registers }) => registers !== undefined,
  },
  // Two instructions more than the row above, which is kept for the machines that count them.
  floatRule(
    'mod-by-floor-keeping-small',
    op.mod,
    {
      ...floored,
      domain: {
        text: `${clearQuotient.text}; or it is between -0.5 and 0.5`,
        test: (x, y) => hasClearQuotient(x, y) || (moderate.test(x, y) && abs(x / y) < 0.5),
      },
      note: `${floored.note}, unless y is what a tiny negative x rounds to, as it does in WebGL`,
    },
    (b, x, y) => {
      const rest = flooredRest(b, x, y);
      return b.multiply(rest, b.setLess(b.min(b.abs(rest), b.abs(x)), b.abs(y)));
    },
  ),
  floatRule(
    'mod-by-power-of-two',
    op.mod,
    { eitherZero: true, domain: moderate },
    (b, x, y) => b.multiply(b.fract(b.multiply(x, b.reciprocal(y))), y),
    (_, y) => isPowerOfTwo(Number(uniformLane(y))),
  ),

  // x * inverseSqrt(x) would give NaN for 0.
  floatRule('sqrt-by-inverse', op.sqrt, { ulps: 2 }, (b, x) => b.reciprocal(b.inverseSqrt(x))),
  floatRule('inverseSqrt-by-sqrt', op.inverseSqrt, { ulps: 2 }, (b, x) => b.reciprocal(b.sqrt(x))),
  floatRule(
    'inverseSqrt-by-logarithm',
    op.inverseSqrt,
    { ulps: 48, domain: { text: 'x is not -0', test: (x) => !Object.is(x, -0) } },
    (b, x) => b.exp2(b.multiply(b.log2(x), -0.5)),
  ),

  // A driver may fold `x != x` to false, and a machine that compares by subtracting gets only `<` right.
  floatRule('isNan-by-comparing', op.isNan, exact, (b, x) => b.not(b.or(b.less(x, 1), b.less(0, x)))),
  floatRule('isInf-by-comparing', op.isInf, exact, (b, x) => b.less(LARGEST_FLOAT, b.abs(x))),
];
