// The operators and conversions for which WGSL defines a result that the common operations do not give.

import type { Builder } from '../../../ir/builder.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import type { Operation } from '../../../ir/operation.ts';
import { isReal, type ScalarKind } from '../../../ir/scalars.ts';
import * as wgsl from '../../../ir/wgsl-operations.ts';

/** With such a divisor the common operation agrees with WGSL, and has cheaper rules. */
const isPlainDivisor = (divisor: Node): boolean =>
  divisor.kind === 'constant' && divisor.data.every((lane) => lane > 0 || lane < -1);

export const emitDivide = (b: Builder, x: Node, y: Node): Node =>
  isReal(shapeOf(x).scalar) || isPlainDivisor(y) ? b.divide(x, y) : b.apply(wgsl.divide, x, y);

export const emitRemainder = (b: Builder, x: Node, y: Node): Node =>
  !isReal(shapeOf(x).scalar) && isPlainDivisor(y) ? b.remainder(x, y) : b.apply(wgsl.remainder, x, y);

const FROM_REAL: Partial<Record<ScalarKind, Operation>> = {
  int: wgsl.toInt,
  uint: wgsl.toUint,
  int64: wgsl.toInt64,
  uint64: wgsl.toUint64,
};

/** Takes a scalar or a vector. */
export function emitConversion(b: Builder, scalar: ScalarKind, value: Node): Node {
  const clamping = isReal(shapeOf(value).scalar) && FROM_REAL[scalar];
  return clamping ? b.apply(clamping, value) : b.convert(scalar, value);
}
