// Lists a program's uniforms, samplers and images in the reflection, as the source declares them.
// The back end then adds to each entry how the host reaches it.

import type { ImageInfo, Reflection, SamplerInfo, UniformInfo } from '../api/reflection.ts';
import { doubleToBits, floatToBits, splitBits } from '../ir/ieee.ts';
import { type Leaf, leavesOf } from '../ir/leaves.ts';
import { type Module, type Node, type Stage, shapeOf } from '../ir/module.ts';
import { isReal, isWide } from '../ir/scalars.ts';
import { lanesOf } from '../ir/simplify.ts';
import type { Variable } from '../ir/variable.ts';
import { sourceOf } from '../ir/variable.ts';
import { linkName } from '../link/match.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { samplerOrigins } from '../transform/sampler-origins.ts';

export interface Entry<Info> {
  readonly leaf: Leaf;
  readonly info: Info;
}

/** The reflection's entries for one uniform, uniform block or storage block. */
export interface Resource {
  /** The stages that declare it. */
  readonly stages: Stage[];
  /** A storage block's are not in `Reflection.uniforms`. */
  readonly values: Entry<UniformInfo>[];
  readonly samplers: Entry<SamplerInfo>[];
  readonly images: Entry<ImageInfo>[];
}

/** A constant scalar, vector or matrix as 32-bit words, the low one first in a 64-bit lane. A small kind is promoted. */
export function wordsOfConstant(constant: Node): number[] {
  const { scalar } = shapeOf(constant);
  return lanesOf(constant).flatMap((lane) => {
    if (!isWide(scalar)) return isReal(scalar) ? floatToBits(Number(lane)) : Number(lane) >>> 0;
    return splitBits(scalar === 'double' ? doubleToBits(Number(lane)) : BigInt(lane));
  });
}

/** The initial units of a variable's samplers or images count up from its binding. Without one, all are 0. */
export const unitOf = ({ qualifiers: { binding } }: Variable, position: number): number =>
  binding === undefined ? 0 : binding + position;

export function describeImage(leaf: Leaf, binding: number, stages: Stage[]): ImageInfo {
  const { format, memory = [] } = leaf.qualifiers;
  const access = memory.includes('readonly') ? 'read' : memory.includes('writeonly') ? 'write' : 'readWrite';
  const [name, type] = [leaf.name, leaf.type.name];
  return { name, type, emittedName: name, emittedType: type, ...(format && { format }), access, binding, stages };
}

/** Also lists what it finds in the reflection. */
function describeVariable(variable: Variable, reflection: Reflection): Resource {
  const resource: Resource = { stages: [], values: [], samplers: [], images: [] };
  const { stages, values, samplers, images } = resource;
  const leaves = leavesOf(variable);
  for (let index = 0; index < leaves.length; index++) {
    const leaf = leaves[index];
    const { name } = leaf;
    const type = leaf.type.name;
    if (leaf.type.kind === 'image') {
      const info = describeImage(leaf, unitOf(variable, images.length), stages);
      images.push({ leaf, info });
      reflection.images.push(info);
    } else if (leaf.type.kind === 'sampler') {
      const unit = unitOf(variable, samplers.length);
      const info = { name, type, emittedName: name, emittedType: type, unit, stages };
      samplers.push({ leaf, info });
      reflection.samplers.push(info);
    } else if (name) {
      const initial =
        variable.initializer && leaf.path.reduce((value: Node, index) => value.args[index], variable.initializer);
      const info = initial ? { name, type, initial: wordsOfConstant(initial) } : { name, type };
      values.push({ leaf, info });
      if (variable.storage === 'uniform') reflection.uniforms.push(info);
    }
  }
  return resource;
}

const isAddedUniform = ({ storage, synthetic }: Variable): boolean => storage === 'uniform' && synthetic === true;

/** The host knows a uniform that a pass adds by its fixed name, so it cannot give way to the user's. */
function refuseTakenNames(modules: readonly Module[], { report, profile }: Compilation): void {
  if (!modules.some(({ variables }) => variables.some(isAddedUniform))) return;
  const uniforms = modules.flatMap(({ variables }) => variables).filter(({ storage }) => storage === 'uniform');
  const added = new Set(uniforms.filter(isAddedUniform).map(({ name }) => name));
  const clash = (name: string): string => `for ${profile.name}, lowbeam adds a uniform of its own called '${name}'`;
  const taken = uniforms.find(({ name, synthetic }) => !synthetic && added.has(name));
  if (taken) report.fail(taken.span, `${clash(taken.name)}; rename yours`);
  // A block's member is a different variable in the output, but the reflection lists both under one name.
  for (const variable of uniforms.map(sourceOf).filter(({ block }) => block)) {
    for (const { name } of leavesOf(variable).filter((leaf) => added.has(leaf.name))) {
      report.warn(variable.span, `${clash(name)}, and the host cannot set the two apart by name; rename yours`);
    }
  }
}

/**
 * The result is keyed by `sourceOf(variable)`. Emitted names and types start as the source's. Call it once, at any
 * point before a uniform is dropped from `Module.variables` and after the last one is added.
 */
export function describeResources(modules: readonly Module[], compilation: Compilation): Map<Variable, Resource> {
  const { reflection } = compilation;
  refuseTakenNames(modules, compilation);
  const resources = new Map<Variable, Resource>();
  // Passes add uniforms of their own to each stage apart, and those of one name are one uniform to the host.
  const byName = new Map<string, Resource>();
  for (const { stage, variables } of modules) {
    for (let index = 0; index < variables.length; index++) {
      const variable = sourceOf(variables[index]);
      const { storage } = variable;
      if (storage !== 'uniform' && storage !== 'buffer') continue;
      const key = linkName(variable);
      const resource = byName.get(key) ?? describeVariable(variable, reflection);
      byName.set(key, resource);
      resource.stages.push(stage);
      resources.set(variable, resource);
    }
  }
  for (const info of reflection.samplers) Object.assign(info, samplerOrigins(compilation).get(info.name));
  return resources;
}
