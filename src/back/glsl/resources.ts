// Decides which uniforms and blocks the output declares, and where it binds those that only the shader can bind.

import { isReference, type Module, rootVariable, type Variable, walkModule } from '../../ir/module.ts';
import { elementType, type Type } from '../../ir/types.ts';
import type { Machine } from '../../targets/profile.ts';

/** An unused uniform may have a type that the dialect lacks. An unused block stays, since the host can still find it. */
export function dropUnusedResources(module: Module, { features }: Machine): void {
  const used = new Set<Variable>();
  walkModule(module, ({ args }) => {
    for (const argument of args) if (isReference(argument)) used.add(rootVariable(argument));
  });
  const stays = (variable: Variable): boolean => {
    const { storage, block, name } = variable;
    if (used.has(variable) || storage === 'output') return true;
    if (storage === 'input') return !name.startsWith('gl_');
    return block !== undefined && features.includes(storage === 'buffer' ? 'storageBuffers' : 'uniformBlocks');
  };
  module.variables = module.variables.filter(stays);
}

const countOf = (type: Type): number => (type.kind === 'array' ? type.length * countOf(type.element) : 1);

/** OpenGL ES has no call that binds a storage block or an image, so each without a binding gets the next free one. */
export function assignBindings(modules: readonly Module[]): void {
  const variables = modules.flatMap((module) => module.variables);
  const buffers = variables.filter(({ storage }) => storage === 'buffer');
  for (const group of [buffers, variables.filter(({ type }) => elementType(type).kind === 'image')]) {
    const given = new Map<string, number>();
    let next = 0;
    for (const {
      qualifiers: { binding },
      type,
    } of group)
      if (binding !== undefined) next = Math.max(next, binding + countOf(type));
    for (const variable of group) {
      const name = variable.block?.name ?? variable.name;
      const binding = variable.qualifiers.binding ?? given.get(name) ?? next;
      next = Math.max(next, binding + countOf(variable.type));
      given.set(name, binding);
      variable.qualifiers = { ...variable.qualifiers, binding };
    }
  }
}
