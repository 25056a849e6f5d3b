// Completes the reflection with how the host reaches each uniform, sampler, image and block of the printed code.

import type { Compilation } from '../../compilation.ts';
import { type Module, sourceOf, type Variable } from '../../ir/module.ts';
import { elementType, memberType, type NumericType, range, type StructType, type Type } from '../../ir/types.ts';
import { describeBlock } from '../../link/blocks.ts';
import type { UniformCall } from '../../link/reflection.ts';
import type { Resource } from '../../link/resources.ts';
import type { Names } from '../source/names.ts';

interface Part {
  readonly name: string;
  readonly type: Type;
}

function step({ name, type }: Part, index: number, names: Names): Part {
  const suffix = type.kind === 'struct' ? `.${names.field(type, index)}` : `[${index}]`;
  return { name: name + suffix, type: memberType(type, index) };
}

/** Follows a path of the source's variable in the printed one, where an inner array may sit in a struct. */
function partAt(variable: Variable, path: readonly number[], names: Names): Part {
  let part: Part = { name: names.get(variable), type: variable.type };
  let source = sourceOf(variable).type;
  for (const index of path) {
    if (source.kind === 'array' && part.type.kind === 'struct') part = step(part, 0, names);
    part = step(part, index, names);
    source = memberType(source, index);
  }
  return part;
}

/** One leaf of the source is several uniforms where its type is kept as an array. */
function callsFor(part: Part, names: Names): UniformCall[] {
  const { name, type } = part;
  if (type.kind === 'struct') return callsFor(step(part, 0, names), names);
  if (type.kind === 'array') return range(type.length).flatMap((index) => callsFor(step(part, index, names), names));
  return [{ name, type: type.name, words: (type as NumericType).rows * (type as NumericType).columns }];
}

export function reflectResources(
  modules: readonly Module[],
  stageNames: readonly Names[],
  resources: ReadonlyMap<Variable, Resource>,
  compilation: Compilation,
): void {
  const done = new Set<Resource>();
  modules.forEach(({ variables }, stage) => {
    const names = stageNames[stage];
    for (const variable of variables) {
      const resource = resources.get(sourceOf(variable));
      // OpenGL itself sets gl_DepthRange.
      if (!resource || done.has(resource) || variable.name === 'gl_DepthRange') continue;
      done.add(resource);
      if (variable.block) {
        const struct = elementType(variable.type) as StructType;
        describeBlock(variable, resource, compilation).forEach((buffer, position) => {
          const { binding } = variable.qualifiers;
          buffer.emittedName = names.get(struct) + buffer.name.replace(/^[^[]*/, '');
          if (binding !== undefined) buffer.binding = binding + position;
        });
        continue;
      }
      for (const { leaf, info } of resource.values) info.calls = callsFor(partAt(variable, leaf.path, names), names);
      for (const { leaf, info } of [...resource.samplers, ...resource.images]) {
        const { name, type } = partAt(variable, leaf.path, names);
        Object.assign(info, { emittedName: name, emittedType: type.name });
      }
      resource.images.forEach(({ info }, position) => {
        info.binding = (variable.qualifiers.binding ?? 0) + position;
      });
    }
  });
}
