// `bitcast`, between any two scalars or vectors of numbers that have as many bits.

import type { Builder } from '../../../ir/builder.ts';
import type { Node } from '../../../ir/module.ts';
import { range } from '../../../ir/types.ts';
import * as wgsl from '../../../ir/wgsl-operations.ts';
import { scalarConverts } from '../check/conversions.ts';
import { isAbstract, isScalarOrVector, type NumericType, numericType, SCALARS, type Scalar } from '../check/types.ts';
import { CONSTANT, computedValue, type Value } from '../check/value.ts';
import type { BuiltInCall } from './call.ts';
import { constantNode, folded } from './numeric.ts';

const widthOf = ({ scalar }: NumericType): number => SCALARS[scalar].bits;

/** The type that the argument is taken as. An abstract one becomes 64 bits wide only for a result that is. */
function sourceType(given: NumericType, target: NumericType): NumericType | undefined {
  const candidates: Scalar[] = isAbstract(given.scalar)
    ? [target.scalar === 'u32' ? 'u32' : 'i32', 'f32']
    : [given.scalar];
  if (widthOf(target) === 64) candidates.push(target.scalar === 'u64' ? 'u64' : 'i64', 'f64');
  // Browsers take abstract lanes as halves even where the source does not enable them.
  candidates.push('f16');
  return candidates
    .map((scalar) => numericType(scalar, given.rows))
    .find((type) => type.scalar !== 'bool' && scalarConverts(given.scalar, type.scalar) && type.size === target.size);
}

/** The 32-bit words of a value, lowest first. */
function wordsOf(b: Builder, value: Node, type: NumericType): Node[] {
  if (widthOf(type) === 16)
    return range(type.rows / 2).map((word) => b.apply(wgsl.pack2x16float, b.swizzle(value, [2 * word, 2 * word + 1])));
  return b
    .members(value)
    .flatMap((lane) => (widthOf(type) === 64 ? [b.low(lane), b.high(lane)] : b.bitcast('uint', lane)));
}

function reinterpret(b: Builder, value: Node, source: NumericType, target: NumericType): Node {
  const { scalar } = target.ir;
  if (widthOf(source) === widthOf(target)) return b.bitcast(scalar, value);
  const words = wordsOf(b, value, source);
  if (widthOf(target) === 32) return b.bitcast(scalar, b.vector(...words));
  if (widthOf(target) === 16) return b.vector(...words.map((word) => b.apply(wgsl.unpack2x16float, word)));
  return b.vector(...range(target.rows).map((lane) => b.join(scalar, words[2 * lane], words[2 * lane + 1])));
}

export function checkBitcast(call: BuiltInCall): Value {
  const { context, syntax, args, template: target } = call;
  if (!target || !isScalarOrVector(target) || target.scalar === 'bool')
    return context.reject(syntax, `'bitcast' needs a number or a vector of numbers as its type; write bitcast<u32>(…)`);
  const given = args[0]?.type;
  const source = args.length === 1 && isScalarOrVector(given) ? sourceType(given, target) : undefined;
  if (!source)
    return call.mismatch(`one number or vector of numbers with the ${target.size * 8} bits of ${target.name}`);
  const { b } = context;
  const value = call.converted(0, source);
  if (value.phase === CONSTANT)
    return folded(call, target.scalar, reinterpret(b, constantNode(call, value), source, target));
  context.use(target);
  return computedValue(target, reinterpret(b, context.nodeOf(value), source, target), value.phase);
}
