// The elementary functions of fast doubles. docs/precision.md has their errors in full.

import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, type Rule, routine, rule } from '../../pipeline/rule.ts';
import library from '../library/maths/pairs.glsl';
import { asPairs, closeTo, isPair } from './pair-terms.ts';

const { abs } = Math;

type Domain = NonNullable<Accuracy['domain']>;

const upTo = (limit: number): Domain => ({
  text: `x is a sum of two floats, and is zero or has a magnitude from 2^-70 to ${limit}`,
  test: (x) => isPair(x) && abs(x) <= limit,
});

const pairsWhere = (text: string, test: (x: number) => boolean): Domain => ({
  text: `x is a sum of two floats, is zero or has a magnitude from 2^-70 to 2^110, and ${text}`,
  test: (x) => isPair(x) && test(x),
});

const byRoutines = (operations: readonly Operation[], accuracy: Accuracy): Rule[] =>
  operations.map((operation) =>
    routine(`${operation.name}-on-pairs`, operation, 'double', accuracy, library, `${operation.name}Pair`),
  );

/** In units of a double's last place. */
const FORTY_BITS = 2 ** 13;

const byFactor = (operation: Operation, factor: number): Rule =>
  rule(
    `${operation.name}-on-pairs`,
    operation,
    ['double'],
    closeTo(512, (x) => x * factor),
    (b, x) => b.multiply(x, factor),
  );

export const pairFunctionRules: Rule[] = [
  byFactor(op.radians, Math.PI / 180),
  byFactor(op.degrees, 180 / Math.PI),
  ...byRoutines([op.sin, op.cos], { ulps: FORTY_BITS, absolute: 2 ** -46, domain: upTo(1e6) }),
  ...byRoutines([op.tan], { ulps: FORTY_BITS, domain: upTo(1e3) }),
  ...byRoutines([op.exp, op.exp2, op.sinh, op.cosh], { ulps: FORTY_BITS, domain: upTo(48) }),
  ...byRoutines([op.atan, op.tanh, op.asinh], { ...asPairs, ulps: FORTY_BITS }),
  // Machines without NaN give some number where these have no value.
  ...byRoutines([op.asin, op.acos], { ulps: FORTY_BITS, domain: upTo(1) }),
  ...byRoutines([op.atanh], { ulps: FORTY_BITS, domain: pairsWhere('has a magnitude below 1', (x) => abs(x) < 1) }),
  ...byRoutines([op.log, op.log2], { ulps: FORTY_BITS, domain: pairsWhere('is above 0', (x) => x > 0) }),
  ...byRoutines([op.acosh], { ulps: FORTY_BITS, domain: pairsWhere('is at least 1', (x) => x >= 1) }),
  ...byRoutines([op.atan2], {
    ulps: FORTY_BITS,
    absolute: 2 ** -110,
    domain: {
      text: 'the operands are sums of two floats, with magnitudes from 2^-70 to 2^110',
      test: (y, x) => x * y !== 0 && isPair(y) && isPair(x),
    },
  }),
  ...byRoutines([op.pow], {
    ulps: FORTY_BITS,
    domain: {
      text: 'the operands are sums of two floats, x is above 0 or y is whole, and the magnitude of the result is from 2^-32 to 2^32',
      test: (x, y) => isPair(x) && isPair(y) && (x > 0 || Number.isInteger(y)) && abs(y * Math.log2(abs(x))) <= 32,
    },
  }),
].map((row) => ({ ...row, doubles: 'fast' }));
