// The leaves of a variable: what a host sets one at a time, under the names that the source gives them.

import type { Builder } from './builder.ts';
import type { Node } from './module.ts';
import { memberCount, memberType, type Qualifiers, type Type } from './types.ts';
import type { Variable } from './variable.ts';

export interface Leaf {
  /** Such as `lights[1].pos`. */
  readonly name: string;
  readonly type: Type;
  /** The indices that lead to it from the variable. */
  readonly path: readonly number[];
  /** Its own, over those of everything around it. */
  readonly qualifiers: Qualifiers;
}

const isAggregate = ({ kind }: Type): boolean => kind === 'array' || kind === 'struct';

const WHOLE: readonly number[] = [];

function collect(part: Leaf, variable: Variable, splits: (type: Type) => boolean, leaves: Leaf[]): void {
  const { name, type, path, qualifiers } = part;
  if (!splits(type)) leaves.push(part);
  else if (type.kind === 'struct') {
    for (let index = 0; index < type.fields.length; index++) {
      const field = type.fields[index];
      const member = {
        name: name ? `${name}.${field.name}` : field.name,
        type: field.type,
        path: path.concat(index),
        qualifiers: { ...qualifiers, ...field.qualifiers },
      };
      collect(member, variable, splits, leaves);
    }
  } else {
    const count = memberCount(type);
    for (let index = 0; index < (count || 1); index++) {
      const element = {
        name: variable.elementNames?.[index] ?? `${name}[${count ? index : ''}]`,
        type: memberType(type, index),
        path: path.concat(index),
        qualifiers,
      };
      collect(element, variable, splits, leaves);
    }
  }
}

/**
 * Splits arrays and structs, or whatever `splits` says. A block's members are `member`, or `Block.member` when it
 * has an instance name. A run-time sized array gives the leaves of its first element, with `[]` in their names.
 */
export function leavesOf(variable: Variable, splits = isAggregate): Leaf[] {
  const { name, type, qualifiers, block } = variable;
  const root = block ? (block.hasInstanceName ? block.name : '') : name;
  const leaves: Leaf[] = [];
  collect({ name: root, type, path: WHOLE, qualifiers }, variable, splits, leaves);
  return leaves;
}

export const referenceTo = (b: Builder, variable: Variable, path: readonly number[]): Node =>
  path.reduce((reference, index) => b.access(reference, index), b.reference(variable));

/** The indices of a reference, or undefined if one is known only at run time. */
export function constantPath(reference: Node): number[] | undefined {
  if (reference.kind !== 'access') return [];
  const [base, index] = reference.args;
  const path = constantPath(base);
  return path && index.kind === 'constant' ? [...path, Number(index.data[0])] : undefined;
}

/** What the user calls a variable: a block goes by the block's name. */
export const describe = ({ name, block }: Variable): string => `'${block?.name ?? name}'`;
