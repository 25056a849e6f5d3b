// The second half of lowering a type: once no operation takes it, variables stop holding it.
//
// A 64-bit scalar is kept as a uvec2 with the low word first, or with fast doubles as a vec2, and a vector of them as
// an array of those. Where there are no bools or no integers, floats keep them. A missing matrix is its columns.
// A small kind is promoted to 32 bits.

import type { Builder } from '../ir/builder.ts';
import { type Module, type Node, shapeOf } from '../ir/module.ts';
import { isSmall, promotedKind, type ScalarKind } from '../ir/scalars.ts';
import { summaryOf } from '../ir/summary.ts';
import {
  arrayType,
  contains,
  isNumeric,
  isSmallType,
  isTexture,
  type NumericType,
  numericType,
  type StructType,
  type Type,
} from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import { Retyping, retype, type Storing } from '../transform/retype.ts';
import type { Capabilities, Representation } from './capabilities.ts';

const withoutLayout = (struct: StructType): StructType => ({
  ...struct,
  fields: struct.fields.map((field) => ({
    ...field,
    qualifiers: { ...field.qualifiers, size: undefined, align: undefined },
  })),
});

export function storing(representation: (scalar: ScalarKind) => Representation, hasOblongMatrices: boolean): Storing {
  const isPromoted = (type: Type): boolean => isNumeric(type) && representation(type.scalar) === 'promoted';
  return {
    type(type: Type, original: Type): Type {
      // The host never sees a struct with promoted members, and the room that its source gave them is too little.
      if (type.kind === 'struct' && contains(original, isPromoted)) return withoutLayout(type);
      if (!isNumeric(type)) return type;
      const { scalar, rows, columns } = type;
      if (columns > 1)
        return hasOblongMatrices || rows === columns ? type : arrayType(numericType(scalar, rows), columns);
      const kept = representation(scalar);
      if (kept === 'native') return type;
      if (kept === 'float') return numericType('float', rows);
      if (kept === 'promoted') return numericType(promotedKind(scalar), rows);
      const lane = numericType(kept === 'pair' ? 'float' : 'uint', 2);
      return rows === 1 ? lane : arrayType(lane, rows);
    },

    pack(b: Builder, value: Node, stored: Type): Node {
      const kept = representation(shapeOf(value).scalar);
      if (kept === 'float') return b.held(value);
      if (kept === 'promoted') return b.promote(value);
      const halves = kept === 'pair' ? [b.head(value), b.tail(value)] : [b.low(value), b.high(value)];
      const [first, second] = halves.map((half) => b.members(half));
      const lanes = first.map((half, index) => b.vector(half, second[index]));
      return lanes.length === 1 ? lanes[0] : b.construct(stored, lanes);
    },

    unpack(b: Builder, stored: Node, { scalar, rows }: NumericType): Node {
      const kept = representation(scalar);
      if (kept === 'float') return b.hold(scalar, stored);
      if (kept === 'promoted') return b.shrink(scalar, stored);
      const lanes = rows === 1 ? [stored] : b.members(stored);
      const [first, second] = [0, 1].map((half) => b.vector(...lanes.map((lane) => b.extract(lane, half))));
      return kept === 'pair' ? b.joinPair(first, second) : b.join(scalar, first, second);
    },
  };
}

/** A struct with a sampler in it is passed by reference, so such a parameter is a uniform under another name. */
const isUniform = ({ storage, type, refersTo }: Variable): boolean =>
  (refersTo?.storage ?? storage) === 'uniform' || contains(type, isTexture);

/** With fast doubles, the host still sends IEEE words. This comes before operations are lowered, since it adds some. */
export function keepUniformsAsWords(module: Module, capabilities: Capabilities): Module {
  if (capabilities.representation('double') !== 'pair') return module;
  return retype(
    module,
    new Retyping({ ...storing((scalar) => (scalar === 'double' ? 'words' : 'native'), true), only: isUniform }),
  );
}

/**
 * A value of a small kind that arrives in 32 bits may be any number: an interpolated one, or what a host has set by
 * hand. So it is converted as it is read. This too adds operations.
 */
export function convertSmallInputs(module: Module, capabilities: Capabilities): Module {
  const only = (variable: Variable): boolean =>
    variable.storage === 'input' || variable.storage === 'override' || isUniform(variable);
  if (!module.variables.some((variable) => contains(variable.type, isSmallType) && only(variable))) return module;
  const promoting = storing((scalar) => (isSmall(scalar) ? capabilities.representation(scalar) : 'native'), true);
  return retype(
    module,
    new Retyping({ ...promoting, unpack: (b, stored, { scalar }) => b.convert(scalar, stored), only }),
  );
}

function lacksTypes(module: Module, capabilities: Capabilities): boolean {
  const isLacking = ({ type }: Variable): boolean => !capabilities.hasType(type);
  for (const type of summaryOf(module).types) if (!capabilities.hasType(type)) return true;
  return module.variables.some(isLacking) || module.procedures.some(({ parameters }) => parameters.some(isLacking));
}

export function lowerStorage(module: Module, capabilities: Capabilities): Module {
  if (!lacksTypes(module, capabilities)) return module;
  const retyping = new Retyping(
    storing((scalar) => capabilities.representation(scalar), capabilities.hasOblongMatrices),
  );
  let stored = retype(module, retyping);
  // A struct may have a 64-bit member that no operation touches, and its words are a missing type in their turn.
  if (capabilities.representation('uint') === 'float') stored = retype(stored, retyping);
  return removeDeadCode(stored);
}
