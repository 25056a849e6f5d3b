// How variables lie in four-component registers. A matrix takes a register for each column, and an array one or more
// for each element. In a struct, a scalar takes the next free lane, and anything larger starts a register.

import { type Layout, layOut, layOutBlock, memberAt, roundUp } from '../../../ir/layout.ts';
import { isReference, type Module, type Node, rootVariable, walkModule } from '../../../ir/module.ts';
import { isWide } from '../../../ir/scalars.ts';
import {
  isScalarOrVector,
  isTexture,
  memberCount,
  memberType,
  type Qualifiers,
  range,
  type Type,
} from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { sourceOf } from '../../../ir/variable.ts';
import type { Demand } from '../../../optimize/demand.ts';
import type { IndexedRegister, Word } from './writer.ts';

/** In bytes, as is every `Layout`. */
export const REGISTER = 16;
export const LANE = 4;

function layOutArray(type: Type, layout: Layout): Layout {
  const stride = roundUp(layout.size, REGISTER);
  return { type, size: stride * memberCount(type), alignment: REGISTER, stride, members: [{ offset: 0, layout }] };
}

export function layOutRegisters(type: Type): Layout {
  if (isScalarOrVector(type)) return layOut(type, 'std140');
  if (isTexture(type)) return { type, size: LANE, alignment: LANE, stride: 0, members: [] };
  if (type.kind !== 'struct') return layOutArray(type, layOutRegisters(memberType(type, 0)));
  let end = 0;
  const members = type.fields.map((field) => {
    const layout = layOutRegisters(field.type);
    const offset = roundUp(end, layout.size > LANE ? REGISTER : LANE);
    end = offset + layout.size;
    return { offset, layout };
  });
  return { type, size: end > REGISTER ? roundUp(end, REGISTER) : end, alignment: REGISTER, stride: 0, members };
}

/** A part of a variable. */
export interface Part {
  readonly layout: Layout;
  /** From the start of the variable, with every run-time index at 0. */
  readonly offset: number;
  /** The run-time indices that lead to it, each with its stride in registers. */
  readonly indices: readonly (readonly [index: Node, stride: number])[];
  /** Its own, over those of everything around it. */
  readonly qualifiers: Qualifiers;
  /** The scalar, vector, matrix or sampler that it is inside, if it is not one itself. */
  readonly leaf?: Part;
}

export function partAt(whole: Part, index: number | Node): Part {
  const { type, stride } = whole.layout;
  const isFixed = typeof index === 'number';
  const { offset, layout } = memberAt(whole.layout, isFixed ? index : 0);
  return {
    layout,
    offset: whole.offset + offset,
    indices: isFixed ? whole.indices : [...whole.indices, [index, stride / REGISTER]],
    qualifiers: { ...whole.qualifiers, ...(type.kind === 'struct' && type.fields[index as number].qualifiers) },
    leaf: type.kind === 'array' || type.kind === 'struct' ? undefined : (whole.leaf ?? whole),
  };
}

function layOutVariable(variable: Variable): Layout {
  const { type, block, storage, builtIn } = sourceOf(variable);
  if (builtIn === 'clipDistance') return layOut(type, 'std430');
  if (!block || storage !== 'uniform') return layOutRegisters(type);
  // The blocks of an array lie in buffers of their own, and their offsets count on from one to the next.
  const ofBlocks = (blocks: Type): Layout =>
    blocks.kind === 'array' ? layOutArray(blocks, ofBlocks(blocks.element)) : layOutBlock(variable);
  return ofBlocks(type);
}

const wholes = new WeakMap<Variable, Part>();

export function wholeOf(variable: Variable): Part {
  const { qualifiers } = variable;
  const whole = wholes.get(variable) ?? { layout: layOutVariable(variable), offset: 0, indices: [], qualifiers };
  wholes.set(variable, whole);
  return whole;
}

export const registerCount = (variable: Variable): number => Math.ceil(wholeOf(variable).layout.size / REGISTER);

export function partOf(reference: Node): Part {
  if (reference.kind === 'variable') return wholeOf(reference.data);
  const [base, index] = reference.args;
  return partAt(partOf(base), index.kind === 'constant' ? Number(index.data[0]) : index);
}

/** 32 bits of a variable, or a sampler. */
export interface Piece {
  readonly offset: number;
  /** The scalar, vector, matrix or sampler that it belongs to. */
  readonly leaf: Part;
}

export function piecesOf(part: Part): Piece[] {
  const { type, size } = part.layout;
  if (memberCount(type)) return range(memberCount(type)).flatMap((index) => piecesOf(partAt(part, index)));
  return range(size / LANE).map((word) => ({ offset: part.offset + word * LANE, leaf: part.leaf ?? part }));
}

/** How many words one lane of a scalar or vector takes. */
export const widthOf = (type: Type): number => (isScalarOrVector(type) && isWide(type.scalar) ? 2 : 1);

/** Takes a mask of lanes, which means nothing for a type that is not a scalar or vector. */
export const isInLanes = (type: Type, mask: number, word: number): boolean =>
  !isScalarOrVector(type) || Boolean(mask & (1 << Math.floor(word / widthOf(type))));

/** Where the pieces of variables lie. One that nothing would read has no place. */
export interface Home {
  word(variable: Variable, piece: Piece): Word | undefined;
}

export const wordAt = (first: IndexedRegister, offset: number): Word => ({
  from: { ...first, index: first.index + Math.floor(offset / REGISTER) },
  lane: (offset % REGISTER) / LANE,
});

export interface Reads {
  /** By offset, in the order of first use. */
  readonly pieces: Map<number, Piece>;
  isIndexed: boolean;
}

/** What the code needs of each uniform and input. */
export function surveyReads(module: Module, demand: Demand): Map<Variable, Reads> {
  const found = new Map<Variable, Reads>();
  walkModule(module, (node) => {
    const [reference] = node.args;
    const mask = demand.lanes(node);
    if (!mask || !reference || !isReference(reference)) return;
    const variable = rootVariable(reference);
    const reads = found.get(variable) ?? { pieces: new Map(), isIndexed: false };
    const part = partOf(reference);
    found.set(variable, reads);
    reads.isIndexed ||= part.indices.length > 0;
    piecesOf(part).forEach((piece, word) => {
      if (isInLanes(reference.type, mask, word)) reads.pieces.set(piece.offset, piece);
    });
  });
  return found;
}
