// What the procedure of an entry point takes and gives.
//
// Its parameters are the stage's inputs, passed by value, and its result is the stage's outputs. Each of them, or each
// field of one that is a struct, has either `builtIn` or `location` among its qualifiers. With a location it is a scalar
// or a vector of numbers, and may have `interpolation` and `sampling`, or for a colour `index`. `invariant` may go with
// either. A vertex entry point gives the position. Nothing calls an entry point.
//
// As in WGSL, one struct can serve as a vertex stage's result and as a fragment stage's parameter. So an input that is
// marked `position` means `fragCoord`, and one marked `sampleMask` means `sampleMaskIn`.

import type { BuiltIn } from './built-ins.ts';
import type { Span } from './diagnostics.ts';
import type { Procedure, Stage } from './module.ts';
import {
  arrayType,
  boolType,
  floatType,
  intType,
  numericType,
  type Qualifiers,
  type Type,
  uintType,
  vec4Type,
} from './types.ts';

export type Side = 'input' | 'output';

/** One input or output: a parameter, the result, or a field of either. */
export interface EntryValue {
  readonly name: string;
  readonly type: Type;
  readonly qualifiers: Qualifiers;
  readonly span: Span;
}

/** The value itself, or the fields of a struct. */
export function entryValuesIn({ name, type, qualifiers, span }: EntryValue): EntryValue[] {
  if (type.kind === 'struct') return type.fields.map((field) => ({ ...field, span }));
  return type.kind === 'void' ? [] : [{ name, type, qualifiers, span }];
}

export const entryOutputsOf = ({ result, resultQualifiers = {}, span }: Procedure): EntryValue[] =>
  entryValuesIn({ name: 'result', type: result, qualifiers: resultQualifiers, span });

export function builtInOf({ qualifiers: { builtIn } }: EntryValue, side: Side): BuiltIn | undefined {
  if (side === 'output') return builtIn;
  return builtIn === 'position' ? 'fragCoord' : builtIn === 'sampleMask' ? 'sampleMaskIn' : builtIn;
}

const uvec3Type = numericType('uint', 3);
const maskType = arrayType(intType, 1);

/** The built-ins that an entry point may have, with the types of their global variables. An array of length 0 takes any length. */
const GLOBAL_TYPES: Record<Stage, Record<Side, Partial<Record<BuiltIn, Type>>>> = {
  vertex: {
    input: { vertexIndex: intType, instanceIndex: intType, drawIndex: intType, viewIndex: uintType },
    output: { position: vec4Type, pointSize: floatType, clipDistance: arrayType(floatType, 0) },
  },
  fragment: {
    input: {
      fragCoord: vec4Type,
      frontFacing: boolType,
      primitiveIndex: intType,
      sampleIndex: intType,
      sampleMaskIn: maskType,
      subgroupInvocationId: uintType,
      subgroupSize: uintType,
      viewIndex: uintType,
    },
    output: { fragDepth: floatType, sampleMask: maskType },
  },
  compute: {
    input: {
      workgroupCount: uvec3Type,
      workgroupId: uvec3Type,
      localInvocationId: uvec3Type,
      globalInvocationId: uvec3Type,
      localInvocationIndex: uintType,
      subgroupInvocationId: uintType,
      subgroupSize: uintType,
      subgroupId: uintType,
      subgroupCount: uintType,
    },
    output: {},
  },
};

/**
 * The type of the global variable behind a built-in that an entry point declares as `declared`. The two are the same,
 * except that an int, and a mask of one int, may be declared as an int or a uint. Undefined if it cannot be declared so.
 */
export function globalTypeOf(builtIn: BuiltIn, declared: Type, stage: Stage, side: Side): Type | undefined {
  const type = GLOBAL_TYPES[stage][side][builtIn];
  if (type === intType || type === maskType) return declared === intType || declared === uintType ? type : undefined;
  if (type?.kind === 'array')
    return declared.kind === 'array' && declared.element === type.element ? declared : undefined;
  return declared === type ? type : undefined;
}
