// Small pieces that the numeric rules share.

import type { Builder, Operand } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isLong } from '../../ir/scalars.ts';
import { numericType } from '../../ir/types.ts';
import type { Rule } from '../../pipeline/rule.ts';

export const signedIntegers = ['int', 'int64'] as const;

/** The sign bit of a float, or of a double's high word. */
export const SIGN = 0x80000000;

export const scalarOf = (x: Node): ScalarKind => shapeOf(x).scalar;

export const bitWidthOf = (x: Node): number => (isLong(scalarOf(x)) ? 64 : 32);

/** A constant with as many lanes as `model`, and of its kind unless another is given. */
export const like = (b: Builder, model: Node, value: Exclude<Operand, Node>, scalar = scalarOf(model)): Node =>
  b.literal(numericType(scalar, shapeOf(model).rows), value);

export const unsigned = (b: Builder, x: Node): Node => b.convert(isLong(scalarOf(x)) ? 'uint64' : 'uint', x);

/** All ones where a signed integer is negative, and zero elsewhere. */
export const signMask = (b: Builder, x: Node): Node => b.shiftRight(x, bitWidthOf(x) - 1);

/** Right for the most negative integer too. */
export const magnitudeOf = (b: Builder, x: Node): Node => unsigned(b, b.abs(x));

export const negateIf = (b: Builder, condition: Node, x: Node): Node => b.select(condition, b.negate(x), x);

/** The row, and the same again for a constant operand. That one is expanded in place, so the constant is seen inside. */
export const alsoInPlace = (row: Rule, when: Rule['when']): Rule[] => [
  row,
  { ...row, name: `${row.name}-in-place`, when },
];
