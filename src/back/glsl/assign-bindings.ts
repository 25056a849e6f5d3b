// OpenGL ES has no call that binds a storage block or an image, so each without a binding gets the next free one.

import type { Module } from '../../ir/module.ts';
import { elementType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { derive } from '../../ir/variable.ts';
import { patchCode } from '../../transform/patch.ts';
import { cellCount } from './type-measures.ts';

const isImage = ({ type }: Variable): boolean => elementType(type).kind === 'image';

/** Takes the variables of one kind, which share a range of bindings. One name has one binding in all stages. */
function bindGroup(group: readonly Variable[], bound: Map<Variable, Variable>): void {
  const given = new Map<string, number>();
  let next = 0;
  for (const { qualifiers, type } of group) {
    if (qualifiers.binding !== undefined) next = Math.max(next, qualifiers.binding + cellCount(type));
  }
  for (const variable of group) {
    const { qualifiers, type, block } = variable;
    const name = block?.name ?? variable.name;
    const binding = qualifiers.binding ?? given.get(name) ?? next;
    next = Math.max(next, binding + cellCount(type));
    given.set(name, binding);
    if (qualifiers.binding === undefined)
      bound.set(variable, derive(variable, { qualifiers: { ...qualifiers, binding } }));
  }
}

export function assignBindings(modules: readonly Module[]): readonly Module[] {
  const variables = modules.flatMap((module) => module.variables);
  const bound = new Map<Variable, Variable>();
  bindGroup(
    variables.filter(({ storage }) => storage === 'buffer'),
    bound,
  );
  bindGroup(variables.filter(isImage), bound);
  if (bound.size === 0) return modules;
  return modules.map((module) => ({
    ...patchCode(module, { variables: bound }),
    variables: module.variables.map((variable) => bound.get(variable) ?? variable),
  }));
}
