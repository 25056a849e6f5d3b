// `bitcast`, between any two scalars or vectors of numbers that have as many bits.

import { reinterpret } from '../../../ir/reinterpret.ts';
import { scalarConverts } from '../check/conversions.ts';
import { isAbstract, isScalarOrVector, type NumericType, numericType, SCALARS, type Scalar } from '../check/types.ts';
import { CONSTANT, computedValue, type Value } from '../check/value.ts';
import type { BuiltInCall } from './call.ts';
import { folded } from './numeric.ts';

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
  const node = reinterpret(b, target.ir.scalar, context.nodeOf(value));
  return value.phase === CONSTANT ? folded(call, target.scalar, node) : computedValue(target, node, value.phase);
}
