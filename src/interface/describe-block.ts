// Lists uniform and storage blocks in the reflection, with the place of each member.

import type { BufferInfo } from '../api/reflection.ts';
import { layOutBlock, roundUp } from '../ir/layout.ts';
import { leavesOf } from '../ir/leaves.ts';
import { elementType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { sourceOf } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import type { Resource } from './describe-resources.ts';
import { placeOf } from './place-of.ts';

/**
 * Gives one buffer for the block, or one for each element of an array of blocks, in order. The back end adds emitted
 * names, and bindings where the source gives none. Call it once for a block, however many stages declare it.
 */
export function describeBlock(variable: Variable, resource: Resource, { reflection }: Compilation): BufferInfo[] {
  const source = sourceOf(variable);
  const { binding, memory } = source.qualifiers;
  const layout = layOutBlock(source);
  const element = source.block ? elementType(source.type) : source.type;
  const instances = leavesOf(source, (type) => type !== element);
  const leavesEach = resource.values.length / instances.length;
  return instances.map(({ name, path }, position) => {
    const members = resource.values.slice(position * leavesEach, (position + 1) * leavesEach);
    for (const { leaf, info } of members) {
      info.places = [placeOf(layout, leaf.path.slice(path.length), reflection.buffers.length)];
    }
    const buffer: BufferInfo = {
      kind: source.storage === 'buffer' ? 'storage' : 'uniform',
      name: name || (source.block?.name as string),
      ...(binding !== undefined && { binding: binding + position }),
      // A uniform block is a whole number of vectors in the output, however tightly the source packs it.
      size: source.storage === 'uniform' && source.block ? roundUp(layout.size, 16) : layout.size,
      ...(source.qualifiers.pushConstant && { pushConstant: true }),
      stages: resource.stages,
    };
    if (buffer.kind === 'storage') {
      buffer.readOnly = members.every(({ leaf }) => (leaf.qualifiers.memory ?? memory)?.includes('readonly'));
      buffer.members = members.map(({ info }) => info);
    }
    reflection.buffers.push(buffer);
    return buffer;
  });
}
