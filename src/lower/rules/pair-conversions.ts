// Fast doubles to and from the IEEE words in which uniforms, attributes and buffers keep them, and to and from
// integers on a machine that holds those in floats.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, type Rule, rule } from '../../pipeline/rule.ts';
import { like, SIGN } from './common.ts';
import { isHeld } from './float-terms.ts';
import { asPairs, isPair } from './pair-terms.ts';

/** A double's exponent field less a float's, for the same number. */
const REBIAS = 1023 - 127;

/** Rounds as the folder does, so a uniform equals the literal that has its value. */
function pairFromWords(b: Builder, low: Node, high: Node): Node {
  const sign = b.and(high, SIGN);
  const size = b.or(b.xor(high, sign), b.min(low, 1));
  const truncated = b.subtract(b.or(b.shiftLeft(high, 3), b.shiftRight(low, 29)), REBIAS << 23);
  const rest = b.and(low, 0x1fffffff);
  const up = b.toUint(b.less(0x10000000, b.add(rest, b.and(truncated, 1))));
  const power = b.uintBitsToFloat(b.or(b.and(truncated, 0x7f800000), sign));
  const tail = b.multiply(b.multiply(b.toFloat(b.toInt(b.subtract(rest, b.shiftLeft(up, 29)))), 2 ** -52), power);
  const fits = b.less(b.subtract(size, (REBIAS + 1) << 20), 254 << 20);
  const huge = b.select(b.less(0x7ff00000, size), like(b, size, 0x7fc00000), 0x7f800000);
  const magnitude = b.select(fits, b.add(truncated, up), b.select(b.less(size, 0x3ff00000), 0, huge));
  return b.joinPair(b.uintBitsToFloat(b.or(magnitude, sign)), b.select(fits, tail, 0));
}

/** The head's bits, plus the tail in units of the last place. Just below a power of two those are half as large. */
function bitsOfPair(b: Builder, x: Node): Node {
  const head = b.floatBitsToUint(b.head(x));
  const sign = b.and(head, SIGN);
  const magnitude = b.xor(head, sign);
  const field = b.shiftRight(magnitude, 23);
  const outward = b.uintBitsToFloat(b.xor(b.floatBitsToUint(b.tail(x)), sign));
  const crosses = b.and(b.equal(b.shiftLeft(head, 9), 0), b.less(outward, 0));
  const units = b.ldexp(outward, b.add(b.subtract(52 + 127, b.toInt(field)), b.toInt(crosses)));
  const bias = b.select(b.equal(field, 255), like(b, field, (2 * REBIAS) << 20), REBIAS << 20);
  const high = b.select(b.equal(field, 0), 0, b.add(b.shiftRight(magnitude, 3), bias));
  return b.add(b.joinInt64(b.shiftLeft(head, 29), b.or(high, sign)), b.toInt64(b.toInt(b.roundEven(units))));
}

const fromWords: Accuracy = {
  ulps: 32,
  absolute: 2 ** -98,
  domain: { text: 'the magnitude is below 2^127', test: (_, high) => (high & ~SIGN) < (1023 + 127) << 20 },
};

const held: Accuracy = {
  domain: { text: 'sums of two floats, with magnitudes up to 2^24', test: (x) => isPair(x) && isHeld(x) },
};

export const pairConversionRules: Rule[] = [
  rule('pair-from-words', op.joinDouble, ['uint'], fromWords, pairFromWords),
  rule('low-word-of-pair', op.low, ['double'], asPairs, (b, x) => b.low(bitsOfPair(b, x))),
  rule('high-word-of-pair', op.high, ['double'], asPairs, (b, x) => b.high(bitsOfPair(b, x))),

  rule('held-to-pair', op.toDouble, words, held, (b, x) => b.joinPair(b.held(x), 0)),
  rule('pair-to-held-int', op.toInt, ['double'], held, (b, x) => b.holdInt(b.head(b.trunc(x)))),
  rule('pair-to-held-uint', op.toUint, ['double'], held, (b, x) => b.holdUint(b.max(b.head(b.floor(x)), 0))),
];
