// Several small floats in one uint. Halves are rounded in integers, since drivers' own packing fails at the extremes.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { numericType, range } from '../../ir/types.ts';
import { exact, type Rule, rule } from '../../pipeline/rule.ts';
import { like } from './common.ts';
import { notNaN } from './float-terms.ts';
import { floatFromHalfBits } from './small-kinds.ts';

/** How far up the word each of `count` fields lies. */
const offsets = (count: number): number[] => range(count).map((index) => (index * 32) / count);

/** Takes fields that have nothing set above their width. */
export function gather(b: Builder, fields: Node): Node {
  const type = shapeOf(fields);
  return b.members(b.shiftLeft(fields, b.constant(type, offsets(type.rows)))).reduce((all, field) => b.or(all, field));
}

/** An int gives fields with their signs extended. */
export function scatter(b: Builder, packed: Node, count: number): Node {
  const raised = b.shiftLeft(packed, b.constant(numericType('uint', count), offsets(count).reverse()));
  return b.shiftRight(raised, 32 - 32 / count);
}

function normalisedRules(pack: Operation, unpack: Operation, count: number, isSigned: boolean): Rule[] {
  const mask = 2 ** (32 / count) - 1;
  const scale = isSigned ? mask >> 1 : mask;
  return [
    rule(`${pack.name}-by-scaling`, pack, ['float'], { domain: notNaN }, (b, x) => {
      const whole = b.roundEven(b.multiply(b.clamp(x, isSigned ? -1 : 0, 1), scale));
      return gather(b, isSigned ? b.and(b.toUint(b.toInt(whole)), mask) : b.toUint(whole));
    }),
    rule(`${unpack.name}-by-scaling`, unpack, ['uint'], exact, (b, packed) => {
      const scaled = b.divide(b.toFloat(scatter(b, isSigned ? b.toInt(packed) : packed, count)), scale);
      return isSigned ? b.max(scaled, -1) : scaled;
    }),
  ];
}

export const packingRules: Rule[] = [
  ...normalisedRules(op.packUnorm2x16, op.unpackUnorm2x16, 2, false),
  ...normalisedRules(op.packSnorm2x16, op.unpackSnorm2x16, 2, true),
  ...normalisedRules(op.packUnorm4x8, op.unpackUnorm4x8, 4, false),
  ...normalisedRules(op.packSnorm4x8, op.unpackSnorm4x8, 4, true),

  // 113 is a float's exponent field for the least normal half. Below it, more than the usual 13 bits are dropped.
  rule('packHalf-in-bits', op.packHalf2x16, ['float'], exact, (b, x) => {
    const bits = b.floatBitsToUint(x);
    const magnitude = b.and(bits, 0x7fffffff);
    const field = b.min(b.shiftRight(magnitude, 23), 113);
    const rebased = b.subtract(magnitude, b.shiftLeft(b.subtract(field, 1), 23));
    const dropped = b.min(b.subtract(126, field), 25);
    const underHalf = b.shiftRight(like(b, bits, 0x7fffffff), b.subtract(32, dropped));
    const nudge = b.add(underHalf, b.and(b.shiftRight(rebased, dropped), 1));
    const finite = b.min(b.shiftRight(b.add(rebased, nudge), dropped), 0x7c00);
    const half = b.select(b.less(0x7f800000, magnitude), 0x7e00, finite);
    return gather(b, b.or(half, b.and(b.shiftRight(bits, 16), 0x8000)));
  }),

  rule('unpackHalf-in-bits', op.unpackHalf2x16, ['uint'], exact, (b, packed) =>
    floatFromHalfBits(b, scatter(b, packed, 2)),
  ),
];
