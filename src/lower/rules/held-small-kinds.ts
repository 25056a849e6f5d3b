// What 8-bit and 16-bit kinds need besides, on a machine that holds integers in floats and cannot see a float's bits.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { type Operation, smallIntegers, words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { bitsOf, isSigned, promotedKind, type ScalarKind } from '../../ir/scalars.ts';
import { type Accuracy, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { scalarOf } from './common.ts';
import { everyOperand, isHeld, whenHeld } from './float-terms.ts';

/** The remainder by a power of two, which is never negative. Every step is exact. */
const modulo = (b: Builder, x: Node, size: number): Node => b.multiply(b.fract(b.multiply(x, 1 / size)), size);

/** The integer of a small kind that a whole float wraps to. */
function wrapped(b: Builder, scalar: ScalarKind, x: Node): Node {
  const size = 2 ** bitsOf(scalar);
  const rest = modulo(b, x, size);
  const value = isSigned(scalar) ? b.multiplyAdd(b.setGreaterEqual(rest, size / 2), -size, rest) : rest;
  return b.shrink(scalar, b.hold(promotedKind(scalar), value));
}

const inFloats = (
  operation: Operation,
  accuracy: Accuracy,
  body: (b: Builder, width: number, x: Node, y: Node) => Node,
): Rule =>
  rule(`small-${operation.name}-in-floats`, operation, smallIntegers, accuracy, (b, ...operands) => {
    const scalar = scalarOf(operands[0]);
    const [x, y] = operands.map((operand) => b.toFloat(operand));
    return wrapped(b, scalar, body(b, bitsOf(scalar), x, y));
  });

const heldCount: Accuracy = { domain: { text: 'a count up to 2^24', test: (_, count) => isHeld(count) } };

const shortOfOverflow = everyOperand(
  'magnitudes below 65520, from which a half is infinite',
  (x) => Math.abs(x) < 65520,
);

const rows: Rule[] = [
  ...[op.toInt8, op.toUint8, op.toInt16, op.toUint16].map((operation, index) =>
    rule(`${operation.name}-of-held`, operation, words, whenHeld, (b, x) =>
      wrapped(b, smallIntegers[index], b.held(x)),
    ),
  ),
  inFloats(op.negate, exact, (b, _, x) => b.negate(x)),
  inFloats(op.not, exact, (b, _, x) => b.subtract(-1, x)),
  inFloats(op.shiftLeft, heldCount, (b, width, x, count) => b.multiply(x, b.exp2(modulo(b, count, width)))),
  inFloats(op.shiftRight, heldCount, (b, width, x, count) =>
    b.floorFinite(b.multiply(x, b.exp2(b.negate(modulo(b, count, width))))),
  ),
  // No product may pass 2^24, so a 16-bit factor is taken byte by byte.
  inFloats(op.multiply, exact, (b, width, x, y) => {
    if (width === 8) return b.multiply(x, y);
    const low = modulo(b, y, 256);
    return b.add(modulo(b, b.multiply(x, low), 65536), modulo(b, b.multiply(x, b.subtract(y, low)), 65536));
  }),

  rule('half-product-as-float', op.multiply, ['float16'], exact, (b, x, y) =>
    b.toFloat16(b.multiply(b.promote(x), b.promote(y))),
  ),
  // Where the logarithm errs across a whole number, x is so near that power of two that either spacing rounds to it.
  // The last product overflows for what is beyond a half's range, on a machine that has infinities.
  rule('float-to-half-by-scaling', op.toFloat16, ['float'], { domain: shortOfOverflow, eitherZero: true }, (b, x) => {
    const power = b.floorFinite(b.log2(b.clamp(b.abs(x), 2 ** -14, 2 ** 15)));
    const rounded = b.multiply(
      b.roundEven(b.multiply(x, b.exp2(b.subtract(10, power)))),
      b.exp2(b.subtract(power, 10)),
    );
    return b.shrinkToFloat16(b.multiply(rounded, b.exp2(b.multiply(b.setGreaterEqual(b.abs(x), 65520), 127))));
  }),
];

/** A float of fewer than 32 bits would round a product before these rows could wrap or round it. */
export const heldSmallKindRules = rows.map(
  (row): Rule => ({ ...row, suits: ({ scalars, floatFormat }) => !scalars.includes('uint') && !floatFormat }),
);
