// `frexp` and `modf`, which each give a struct of two parts.

import type { Node } from '../../../ir/module.ts';
import type { Operation } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import * as wgsl from '../../../ir/wgsl-operations.ts';
import { isAbstract, type NumericType, numericType, type Scalar, type StructType, structType } from '../check/types.ts';
import { CONSTANT, compositeValue, computedValue, type Value } from '../check/value.ts';
import type { BuiltInCall, BuiltInTable } from './call.ts';
import { folded, overloadFor } from './numeric.ts';
import { FLOATS, LANES, resolveGeneric, type Signature } from './overloads.ts';

interface Decomposition {
  readonly name: string;
  /** The name of the member that follows `fract`, and its scalar type. */
  readonly second: string;
  scalarOfSecond(scalar: Scalar): Scalar;
  readonly parts: readonly Operation[];
}

const resultTypes = new Map<string, StructType>();

/** The name is the specification's, less the underscores that no name in a source may start with. */
function resultType(decomposition: Decomposition, { scalar, rows }: NumericType): StructType {
  const name = `${decomposition.name}_result_${rows > 1 ? `vec${rows}_` : ''}${isAbstract(scalar) ? 'abstract' : scalar}`;
  let type = resultTypes.get(name);
  if (!type) {
    const members = [
      { name: 'fract', type: numericType(scalar, rows) },
      { name: decomposition.second, type: numericType(decomposition.scalarOfSecond(scalar), rows) },
    ];
    const withScalar = (other: Scalar): StructType => resultType(decomposition, numericType(other, rows));
    type = { ...structType(name, members), withScalar };
    resultTypes.set(name, type);
  }
  return type;
}

const SIGNATURE: Signature = { parameters: ['T'], scalars: FLOATS, shapes: LANES };

function decompose(call: BuiltInCall, decomposition: Decomposition): Value {
  const { b } = call.context;
  const phase = call.args[0]?.phase;
  const generic = resolveGeneric(call, SIGNATURE, phase === CONSTANT);
  const type = resultType(decomposition, generic);
  const x = call.node(0, generic);
  const parts = decomposition.parts.map((part) => b.operate(overloadFor(part, x), [x]));
  if (phase !== CONSTANT) return computedValue(type, b.construct(type.ir, parts), phase);
  const member = (part: Node, index: number): Value => {
    const { scalar, ir } = type.members[index].type as NumericType;
    return folded(call, scalar, b.convert(ir.scalar, part));
  };
  return compositeValue(type, parts.map(member));
}

export function addDecompositions(table: BuiltInTable): void {
  const decompositions: Decomposition[] = [
    {
      name: 'frexp',
      second: 'exp',
      scalarOfSecond: (scalar) => (isAbstract(scalar) ? 'abstractInt' : 'i32'),
      parts: [wgsl.frexp, wgsl.frexpExponent],
    },
    { name: 'modf', second: 'whole', scalarOfSecond: (scalar) => scalar, parts: [wgsl.modf, op.trunc] },
  ];
  for (const each of decompositions) table.set(each.name, { check: (call) => decompose(call, each) });
}
