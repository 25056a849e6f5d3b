// Lists each uniform, sampler, image and block in the reflection, and once the output has its names, adds how the host
// reaches it.

import type { UniformCall } from '../../api/reflection.ts';
import { describeBlock } from '../../interface/describe-block.ts';
import type { Resource } from '../../interface/describe-resources.ts';
import { describeResources } from '../../interface/describe-resources.ts';
import { type Leaf, leavesOf } from '../../ir/leaves.ts';
import type { Module } from '../../ir/module.ts';
import { isWide } from '../../ir/scalars.ts';
import { elementType, isNumeric, memberCount, memberType, range, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { sourceOf } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { sideTable } from '../../pipeline/pass.ts';
import type { Names } from '../source/names.ts';

interface PrintedLeaf {
  readonly name: string;
  readonly type: Type;
}

/** The scalars, vectors, matrices, samplers and images of a printed variable, in order. */
function partsOf({ name, type }: PrintedLeaf, names: Names): PrintedLeaf[] {
  if (type.kind !== 'struct' && type.kind !== 'array') return [{ name, type }];
  return range(memberCount(type)).flatMap((index) => {
    const suffix = type.kind === 'struct' ? `.${names.field(type, index)}` : `[${index}]`;
    return partsOf({ name: name + suffix, type: memberType(type, index) }, names);
  });
}

/** A sampler or an image counts as one. */
const wordsIn = (type: Type): number =>
  isNumeric(type) ? type.rows * type.columns * (isWide(type.scalar) ? 2 : 1) : 1;

/**
 * Gives what holds each leaf of the source's variable in the printed one. Passes wrap and flatten its arrays, and keep
 * some leaves as several parts, but they never change the order of its words.
 */
function locateLeaves(variable: Variable, names: Names): (leaf: Leaf) => PrintedLeaf[] {
  const parts = partsOf({ name: names.get(variable), type: variable.type }, names);
  const byPath = new Map<string, PrintedLeaf[]>();
  let next = 0;
  for (const { type, path } of leavesOf(sourceOf(variable))) {
    const first = next;
    for (let words = 0; words < wordsIn(type); next++) words += wordsIn(parts[next].type);
    byPath.set(path.join(), parts.slice(first, next));
  }
  return ({ path }) => byPath.get(path.join()) as PrintedLeaf[];
}

const callFor = ({ name, type }: PrintedLeaf): UniformCall => ({ name, type: type.name, words: wordsIn(type) });

const listedResources = sideTable(() => new Map<Variable, Resource>());

/** Starts the reflection's entries, while the modules still have every uniform that the source declares. */
export function listResources(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const listed = listedResources(compilation);
  for (const [variable, resource] of describeResources(modules, compilation)) listed.set(variable, resource);
  return modules;
}

export function reflectResources(
  modules: readonly Module[],
  stageNames: readonly Names[],
  compilation: Compilation,
): void {
  const resources = listedResources(compilation);
  const done = new Set<Resource>();
  modules.forEach(({ variables }, stage) => {
    const names = stageNames[stage];
    for (const variable of variables) {
      const resource = resources.get(sourceOf(variable));
      // OpenGL itself sets gl_DepthRange.
      if (!resource || done.has(resource) || variable.builtIn === 'depthRange') continue;
      done.add(resource);
      if (variable.block) {
        const struct = elementType(variable.type) as StructType;
        describeBlock(variable, resource, compilation).forEach((buffer, position) => {
          const { binding } = variable.qualifiers;
          buffer.emittedName = names.get(struct) + (variable.type.kind === 'array' ? `[${position}]` : '');
          if (binding !== undefined) buffer.binding = binding + position;
        });
        continue;
      }
      const partsAt = locateLeaves(variable, names);
      for (const { leaf, info } of resource.values) info.calls = partsAt(leaf).map(callFor);
      for (const { leaf, info } of [...resource.samplers, ...resource.images]) {
        const [{ name, type }] = partsAt(leaf);
        Object.assign(info, { emittedName: name, emittedType: type.name });
      }
      resource.images.forEach(({ info }, position) => {
        info.binding = (variable.qualifiers.binding ?? 0) + position;
      });
    }
  });
}
