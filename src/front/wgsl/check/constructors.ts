// Value constructors: zero values, conversions, and vectors, matrices, arrays and structs from their parts.

import type { Node } from '../../../ir/module.ts';
import type { Lane } from '../../../ir/operation.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import { measure } from '../../../ir/type-limits.ts';
import { using } from '../../../ir/usage.ts';
import { emitConversion } from '../built-ins/defined-results.ts';
import { zeroValue } from './constants.ts';
import type { Call, Context } from './context.ts';
import { commonScalar, convert, convertLane, converts } from './conversions.ts';
import { measured, refuseLarge } from './large-types.ts';
import {
  type ArrayType,
  arrayType,
  isConstructible,
  isFloat,
  isInteger,
  isNumeric,
  type NumericType,
  numericType,
  type Scalar,
  type StructType,
  type Type,
} from './types.ts';
import { CONSTANT, compositeValue, computedValue, constantValue, latestPhase, type Value } from './value.ts';

function refuse(context: Context, call: Call, name: string, args: readonly Value[], advice: string): never {
  const given = args.length > 8 ? `${args.length} arguments` : `(${args.map(({ type }) => type.name).join(', ')})`;
  context.reject(call, `${name} cannot be made from ${given}; ${advice}`);
}

/** Changes the scalar type of a value that has the right size already. */
function cast(context: Context, call: Call, type: NumericType, value: Value): Value {
  const { b } = context;
  const from = value.type as NumericType;
  const { scalar } = type;
  if (from === type) return value;
  // These constants must be in range. Any other becomes what it would at run time.
  if (value.lanes && (isFloat(scalar) || (from.scalar === 'abstractInt' && isInteger(scalar))))
    return constantValue(
      type,
      value.lanes.map((lane) => convertLane(context, call, lane, scalar)),
    );
  const castVector = (node: Node): Node => emitConversion(b, type.ir.scalar, node);
  if (value.lanes) return constantValue(type, lanesOf(castVector(b.constant(from.ir, value.lanes))));
  b.span = using(call, 'call', type.name, [from]);
  const node = value.node as Node;
  return computedValue(
    type,
    type.columns > 1 ? b.construct(type.ir, b.members(node).map(castVector)) : castVector(node),
    value.phase,
  );
}

/** Takes parts that have the right scalar type, and together the right number of lanes or just one. */
function assemble(context: Context, call: Call, type: NumericType, parts: readonly Value[]): Value {
  const { rows, columns } = type;
  const phase = latestPhase(parts);
  if (phase === CONSTANT) {
    const lanes: Lane[] = [];
    for (let index = 0; index < parts.length; index++) lanes.push(...(parts[index].lanes as Lane[]));
    return constantValue(type, lanes.length === 1 ? new Array(rows).fill(lanes[0]) : lanes);
  }
  const { b } = context;
  b.span = call;
  let nodes = parts.map((part) => context.nodeOf(part));
  if (nodes.length === 1) return computedValue(type, b.splat(nodes[0], rows), phase);
  if (columns > 1 && nodes.length > columns) {
    const scalars = nodes;
    nodes = scalars.slice(0, columns).map((_, index) => b.vector(...scalars.slice(index * rows, (index + 1) * rows)));
  }
  return computedValue(type, b.construct(type.ir, nodes), phase);
}

function constructNumeric(context: Context, call: Call, type: NumericType, args: readonly Value[]): Value {
  const { name, scalar, rows, columns } = type;
  const first = args[0].type;
  if (args.length === 1 && isNumeric(first) && first.rows === rows && first.columns === columns)
    return cast(context, call, type, args[0]);
  let count = 0;
  for (let index = 0; index < args.length; index++) {
    const part = args[index].type;
    const fits =
      part.kind === 'scalar'
        ? columns === 1 || args.length === rows * columns
        : part.kind === 'vector' && (columns === 1 || part.rows === rows);
    count += fits ? (part as NumericType).rows : Number.NaN;
  }
  if (count !== rows * columns && (count !== 1 || columns > 1)) {
    const wanted =
      columns > 1
        ? `${columns} columns or ${rows * columns} scalars`
        : `one scalar${rows > 1 ? ` or ${rows} components` : ''}`;
    refuse(context, call, name, args, `it takes ${wanted}`);
  }
  const what = `a part of ${name}`;
  const parts = args.map((part, index) =>
    convert(context, call.second[index], part, numericType(scalar, (part.type as NumericType).rows), what),
  );
  return assemble(context, call, type, parts);
}

function constructComposite(context: Context, call: Call, type: ArrayType | StructType, args: readonly Value[]): Value {
  const { name } = type;
  const count = type.kind === 'array' ? type.length : type.members.length;
  if (args.length !== count) refuse(context, call, name, args, `it takes ${count}, or none for zeros`);
  const what = `an element of ${name}`;
  const members = args.map((part, index) =>
    type.kind === 'array'
      ? convert(context, call.second[index], part, type.element, what)
      : convert(
          context,
          call.second[index],
          part,
          type.members[index].type,
          `'${type.members[index].name}' of ${name}`,
        ),
  );
  const phase = latestPhase(members);
  if (phase === CONSTANT) return compositeValue(type, members);
  context.b.span = call;
  return computedValue(
    type,
    context.b.construct(
      type.ir,
      members.map((member) => context.nodeOf(member)),
    ),
    phase,
  );
}

export function construct(context: Context, call: Call, type: Type, args: readonly Value[]): Value {
  if (!isConstructible(type))
    context.reject(call, `${type.name} has no constructor; only a variable can have that type`);
  refuseLarge(context, call, type);
  if (args.length === 0) {
    context.spend(call, measure(type.ir).scalars);
    return zeroValue(type);
  }
  return isNumeric(type)
    ? constructNumeric(context, call, type, args)
    : constructComposite(context, call, type as ArrayType | StructType, args);
}

/** The type that `vec3(…)` or `mat2x2(…)` gives. */
export function inferNumeric(
  context: Context,
  call: Call,
  rows: number,
  columns: number,
  args: readonly Value[],
): Type {
  if (columns > 1 && args.length === 0) refuse(context, call, call.text, args, `write ${call.text}<f32>() for zeros`);
  let scalar: Scalar | undefined = columns > 1 ? 'abstractFloat' : args.length === 0 ? 'abstractInt' : undefined;
  for (let index = 0; index < args.length; index++) {
    const { type } = args[index];
    scalar = isNumeric(type) ? commonScalar(scalar ?? type.scalar, type.scalar) : undefined;
    if (!scalar)
      refuse(context, call, call.text, args, `give its parts one ${columns > 1 ? 'floating-point' : 'scalar'} type`);
  }
  return numericType(scalar as Scalar, rows, columns);
}

/** The type that `array(…)` gives. */
export function inferArray(context: Context, call: Call, args: readonly Value[]): Type {
  if (args.length === 0) refuse(context, call, 'array', args, 'give it elements, or write array<f32, 4>() for zeros');
  let element = args[0].type;
  for (let index = 1; index < args.length; index++) if (converts(element, args[index].type)) element = args[index].type;
  return measured(context, call, arrayType(element, args.length));
}
