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

/**
 * Splits arrays and structs, or whatever `splits` says. A block's members are `member`, or `Block.member` when it
 * has an instance name. A run-time sized array gives the leaves of its first element, with `[]` in their names.
 */
export function leavesOf({ name, type, qualifiers, block, elementNames }: Variable, splits = isAggregate): Leaf[] {
  const leaves: Leaf[] = [];
  const visit = (leaf: Leaf): void => {
    const { type } = leaf;
    const descend = (name: string, type: Type, index: number, qualifiers: Qualifiers): void =>
      visit({ name, type, path: [...leaf.path, index], qualifiers });
    if (!splits(type)) leaves.push(leaf);
    else if (type.kind === 'struct') {
      type.fields.forEach((field, index) => {
        const name = leaf.name ? `${leaf.name}.${field.name}` : field.name;
        descend(name, field.type, index, { ...leaf.qualifiers, ...field.qualifiers });
      });
    } else {
      const count = memberCount(type);
      for (let index = 0; index < (count || 1); index++) {
        descend(
          elementNames?.[index] ?? `${leaf.name}[${count ? index : ''}]`,
          memberType(type, index),
          index,
          leaf.qualifiers,
        );
      }
    }
  };
  visit({ name: block ? (block.hasInstanceName ? block.name : '') : name, type, path: [], qualifiers });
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
