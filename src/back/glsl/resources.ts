// Decides which uniforms and blocks the output declares, and where it binds those that only the shader can bind.

import { isReference, type Module, rootVariable, walkModule } from '../../ir/module.ts';
import { elementType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { sourceOf } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import type { Machine } from '../../targets/profile.ts';
import { has } from './dialect.ts';

/** GLSL ES 1.00 has no uniform blocks, so each becomes a uniform of a struct type, whose leaves keep their names. */
export function loosenBlocks({ variables }: Module, { profile, report }: Compilation): void {
  for (const variable of has(profile.glsl as GlslDialect, 'modern') ? [] : variables) {
    const { block, storage, span, name } = variable;
    if (!block || storage !== 'uniform') continue;
    report.warn(span, `${profile.name} has no uniform buffers; set the members of '${block.name}' as plain uniforms`);
    const instance = block.hasInstanceName ? name : `${name}_block`;
    Object.assign(variable, { origin: { ...sourceOf(variable) }, block: undefined, name: instance });
  }
}

/**
 * An unused uniform may have a type that the dialect lacks, and an unused gl_FragDepth must not be written with zero.
 * An unused block stays, since the host can still find it.
 */
export function dropUnusedResources(module: Module, { features }: Machine): void {
  const used = new Set<Variable>();
  walkModule(module, ({ args }) => {
    for (const argument of args) if (isReference(argument)) used.add(rootVariable(argument));
  });
  const stays = (variable: Variable): boolean => {
    const { storage, block, name } = variable;
    if (used.has(variable)) return true;
    if (storage === 'input' || storage === 'output') return !name.startsWith('gl_');
    return block !== undefined && features.includes(storage === 'buffer' ? 'storageBuffers' : 'uniformBlocks');
  };
  module.variables = module.variables.filter(stays);
}

const bindingCount = (type: Type): number => (type.kind === 'array' ? type.length * bindingCount(type.element) : 1);

/** OpenGL ES has no call that binds a storage block or an image, so each without a binding gets the next free one. */
export function assignBindings(modules: readonly Module[]): void {
  const variables = modules.flatMap((module) => module.variables);
  const buffers = variables.filter(({ storage }) => storage === 'buffer');
  for (const group of [buffers, variables.filter(({ type }) => elementType(type).kind === 'image')]) {
    const given = new Map<string, number>();
    let next = 0;
    for (const { qualifiers, type } of group) {
      if (qualifiers.binding !== undefined) next = Math.max(next, qualifiers.binding + bindingCount(type));
    }
    for (const variable of group) {
      const name = variable.block?.name ?? variable.name;
      const binding = variable.qualifiers.binding ?? given.get(name) ?? next;
      next = Math.max(next, binding + bindingCount(variable.type));
      given.set(name, binding);
      variable.qualifiers = { ...variable.qualifiers, binding };
    }
  }
}
