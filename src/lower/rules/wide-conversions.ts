// Conversions in which one side has 64 bits and one is a real. They work on bits alone, so a driver never converts
// a float that is out of range, and never chooses a rounding.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { type Operation, reals } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isLong } from '../../ir/scalars.ts';
import { exact, type Rule, routine, rule } from '../../pipeline/rule.ts';
import library from '../library/doubles.glsl';
import { like, magnitudeOf, negateIf, SIGN, scalarOf } from './common.ts';

/** The double that is a uint times 2^power, with the sign bit of `signed`. It must not be subnormal. */
function scaledWord(b: Builder, word: Node, power: Node | number, signed?: Node): Node {
  const top = b.findMSB(b.or(word, 1));
  const raised = b.shiftLeft(word, b.toUint(b.subtract(31, top)));
  // The leading one adds 1 to the field.
  const field = b.toUint(b.add(b.add(top, 1022), power));
  const high = b.select(b.equal(word, 0), 0, b.add(b.shiftLeft(field, 20), b.shiftRight(raised, 11)));
  return b.joinDouble(b.shiftLeft(raised, 21), signed ? b.or(high, b.and(signed, SIGN)) : high);
}

function floatToDouble(b: Builder, x: Node): Node {
  const bits = b.floatBitsToUint(x);
  const magnitude = b.and(bits, ~SIGN);
  const field = b.max(b.shiftRight(magnitude, 23), 1);
  const significand = b.subtract(magnitude, b.shiftLeft(b.subtract(field, 1), 23));
  // Infinity and NaN get the power that makes the double's field all ones too.
  const power = b.select(b.equal(field, 255), 1001, b.subtract(b.toInt(field), 150));
  return scaledWord(b, significand, power, bits);
}

/** Rounds toward zero and saturates. NaN gives 0. */
function truncation(operation: Operation, to: ScalarKind): Rule {
  const [width, holder] = isLong(to) ? [64, 'uint64' as const] : [32, 'uint' as const];
  const isSigned = to !== holder;
  return rule(`real-to-${to}-in-bits`, operation, isLong(to) ? reals : ['double'], exact, (b, x) => {
    const isFloat = scalarOf(x) === 'float';
    const exponentBits = isFloat ? 8 : 11;
    const bits = isFloat ? b.joinUint64(0, b.floatBitsToUint(x)) : b.bitcast('uint64', x);
    const field = b.shiftRight(b.and(b.high(bits), ~SIGN), 31 - exponentBits);
    const power = b.subtract(field, (1 << (exponentBits - 1)) - 1);
    const significand = b.or(b.shiftLeft(bits, exponentBits), 1n << 63n);
    const count = b.and(b.subtract(width - 1, power), width - 1);
    const whole = b.shiftRight(isLong(to) ? significand : b.high(significand), count);
    const isNegative = b.less(b.toInt(b.high(bits)), 0);
    const most = like(b, whole, (1n << BigInt(isSigned ? width - 1 : width)) - 1n);
    const fits = b.less(power, isSigned ? width - 1 : width);
    const bounded = isSigned
      ? b.select(fits, negateIf(b, isNegative, whole), b.select(isNegative, b.not(most), most))
      : b.select(fits, whole, most);
    const isNothing = b.or(b.less(b.toInt(power), 0), b.isNan(x));
    return b.convert(to, b.select(isSigned ? isNothing : b.or(isNothing, isNegative), 0, bounded));
  });
}

const signedToReal = (operation: Operation): Rule =>
  rule(`${operation.name}-from-magnitude`, operation, ['int64'], exact, (b, x) =>
    negateIf(b, b.less(x, 0), b.apply(operation, magnitudeOf(b, x))),
  );

export const wideConversionRules: Rule[] = [
  truncation(op.toInt, 'int'),
  truncation(op.toUint, 'uint'),
  truncation(op.toInt64, 'int64'),
  truncation(op.toUint64, 'uint64'),

  routine('double-to-float-in-integers', op.toFloat, 'double', exact, library, 'doubleToFloat'),
  routine('uint64-to-float-in-integers', op.toFloat, 'uint64', exact, library, 'uint64ToFloat'),
  routine('uint64-to-double-in-integers', op.toDouble, 'uint64', exact, library, 'uint64ToDouble'),
  signedToReal(op.toFloat),
  signedToReal(op.toDouble),

  rule('float-to-double-in-bits', op.toDouble, ['float'], exact, floatToDouble),
  rule('uint-to-double-in-bits', op.toDouble, ['uint'], exact, (b, x) => scaledWord(b, x, 0)),
  rule('int-to-double-in-bits', op.toDouble, ['int'], exact, (b, x) =>
    scaledWord(b, magnitudeOf(b, x), 0, b.toUint(x)),
  ),
];
