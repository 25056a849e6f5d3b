// A varying is cut into pieces, and each piece travels on one or more wires, which become ports in both stages.

import type { Feature } from '../ir/features.ts';
import { FEATURE_OF_QUALIFIER } from '../ir/features.ts';
import type { Leaf } from '../ir/leaves.ts';
import { contains, elementType, type Field, isDiscrete, type Qualifiers, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import type { Role } from '../pipeline/interface-dialect.ts';
import type { StageInterface } from './stage-interface.ts';

interface End {
  readonly stage: StageInterface;
  readonly variable: Variable;
}

/** An output, an input, or the two that are linked. The last end is the one whose qualifiers count. */
export type VaryingEnds = readonly End[];

/** A port that is yet to be made in each stage. */
export interface Wire {
  readonly name: string;
  readonly type: Type;
  readonly qualifiers: Qualifiers;
}

export interface VaryingPiece {
  readonly varying: VaryingEnds;
  readonly leaf: Leaf;
  readonly parts: { wire: Wire; lanes?: number[] }[];
}

/** The member of a block in which a leaf lies. */
export function memberOf({ block, type }: Variable, { path }: Leaf): Field | undefined {
  if (!block) return undefined;
  const struct = elementType(type);
  let depth = 0;
  for (let outer = type; outer.kind === 'array'; outer = outer.element) depth++;
  return struct.kind === 'struct' ? struct.fields[path[depth]] : undefined;
}

function ifPresent<Word extends string>(word: Word | undefined, features: readonly Feature[]): Word | undefined {
  return word && features.includes(FEATURE_OF_QUALIFIER.get(word) as Feature) ? word : undefined;
}

/** Leaves out what the machine lacks: by now that has been emulated, warned of or refused. */
export function wireQualifiers(
  varying: VaryingEnds,
  leaf: Leaf,
  location: number,
  compilation: Compilation,
): Qualifiers {
  const { features } = machineFor(varying[0].stage.module, compilation);
  const interpolation = ifPresent(contains(leaf.type, isDiscrete) ? 'flat' : leaf.qualifiers.interpolation, features);
  const invariant = varying.some(
    ({ variable }) => variable.qualifiers.invariant || memberOf(variable, leaf)?.qualifiers.invariant,
  );
  return { interpolation, sampling: ifPresent(leaf.qualifiers.sampling, features), invariant, location };
}

/** The pieces as the reading end has them, and for `gl_TexCoord` only those that the writing end has too. */
export function leavesAcross(varying: VaryingEnds, role?: Role): Leaf[] {
  const { stage, variable } = varying[varying.length - 1];
  const leaves = stage.pieces(variable, role);
  const { type } = varying[0].variable;
  return type.kind === 'array' ? leaves.filter(({ path }) => (path[0] ?? 0) < type.length) : leaves;
}
