// Keeps Vulkan's sets and bindings. WebGPU has them too, so there a separate texture or sampler stays where the source
// put it, however many pairs it is in. A target without sets numbers each kind of resource anew.

import type { SamplerInfo } from '../api/reflection.ts';
import { leavesOf } from '../ir/leaves.ts';
import type { Module } from '../ir/module.ts';
import { rootVariable } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { elementType, isSeparate, isTexture, range, type TextureType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { resourcesOf } from '../link/check-uniforms.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { combineSamplers } from '../transform/combine-samplers.ts';
import { patchCode } from '../transform/patch.ts';
import { samplerOrigins } from '../transform/sampler-origins.ts';
import { bindingsInUse, firstFreeBinding } from './free-bindings.ts';

/** Every device has this many texture units, and about as many binding points of the other kinds as a shader can use. */
const PORTABLE_POINTS = 16;

/** OpenGL has one range of numbers for each of these. */
const kindOf = ({ block, storage, type }: Variable): string => (block ? storage : elementType(type).kind);

/** How many binding points it takes in OpenGL. In Vulkan a whole array takes one. */
const pointCount = (variable: Variable): number => leavesOf(variable, ({ kind }) => kind === 'array').length;

/** Gives each resource a binding point of its own, which is its binding if that is free. */
function mergeSets(modules: readonly Module[]): readonly Module[] {
  const taken = new Set<string>();
  const bySlot = new Map<string, number>();
  const variables = new Map<Variable, Variable>();
  const place = (variable: Variable, start: number): boolean => {
    const { qualifiers } = variable;
    const kind = kindOf(variable);
    const slot = qualifiers.binding === undefined ? undefined : `${kind} ${qualifiers.set} ${qualifiers.binding}`;
    const points = range(pointCount(variable)).map((step) => `${kind} ${start + step}`);
    const shared = slot && bySlot.get(slot);
    if (typeof shared !== 'number' && points.some((point) => taken.has(point))) return false;
    const binding = typeof shared === 'number' ? shared : start;
    if (binding === start) for (const point of points) taken.add(point);
    if (slot) bySlot.set(slot, binding);
    variables.set(variable, { ...variable, qualifiers: { ...qualifiers, set: undefined, binding } });
    return true;
  };
  const bound = [...resourcesOf(modules)].filter(
    ({ block, type }) => block || (isTexture(elementType(type)) && !isSeparate(type)),
  );
  for (const variable of bound) {
    const { binding = PORTABLE_POINTS } = variable.qualifiers;
    if (binding + pointCount(variable) <= PORTABLE_POINTS) place(variable, binding);
  }
  for (const variable of bound) for (let start = 0; !variables.has(variable); start++) place(variable, start);
  return modules.map((module) => ({
    ...patchCode(module, { variables }),
    variables: module.variables.map((variable) => variables.get(variable) ?? variable),
  }));
}

/** Gives the two halves of each combined sampler that `combine-samplers` has made their bindings. */
function bindPairs(sources: readonly Module[], combined: readonly Module[], compilation: Compilation): void {
  const origins = samplerOrigins(compilation);
  const declared = new Map([...resourcesOf(sources)].map((variable) => [variable.name, variable]));
  /** By the name of a texture or a sampler: its binding for comparisons, and for other lookups. */
  const bound = new Map<string, Map<boolean, number>>();
  const bind = (name: string, compares: boolean, takesEither: boolean): [group: number, binding: number] => {
    const { qualifiers, span } = declared.get(name.replace(/\[.*/, '')) as Variable;
    const { set: group = 0 } = qualifiers;
    const own = bound.get(name) ?? new Map<boolean, number>();
    let binding = own.get(compares) ?? (takesEither ? own.get(!compares) : undefined);
    if (binding === undefined) {
      const isFirst = own.size === 0 && !/\[[1-9]/.test(name);
      binding = (isFirst ? qualifiers.binding : undefined) ?? firstFreeBinding(group, sources, compilation);
      claim(group, binding, compilation);
      if (own.size > 0) {
        const cause = `'${name}' is used both to compare depths and otherwise, and WebGPU needs a binding for each use`;
        compilation.report.warn(span, `${cause}; bind it at ${binding} too, as the reflection says`);
      }
      bound.set(name, own.set(compares, binding));
    }
    return [group, binding];
  };
  const lookups = combined.flatMap((module) => summaryOf(module).lookups);
  const read = new Set(
    lookups.filter(({ data }) => data.roles.includes('coordinate')).map(({ args }) => rootVariable(args[0])),
  );
  // A texture that is only measured can be of either kind, so those that are read choose first.
  for (const variable of new Set([...read, ...lookups.map(({ args }) => rootVariable(args[0]))])) {
    for (const { name, type } of variable.storage === 'uniform' ? leavesOf(variable) : []) {
      const info: Partial<SamplerInfo> | undefined = origins.get(name);
      if (!info?.textureName) continue;
      const { shadow } = type as TextureType;
      [info.group, info.textureBinding] = bind(info.textureName, shadow, !read.has(variable));
      if (!info.samplerName) continue;
      const [group, samplerBinding] = bind(info.samplerName, shadow, false);
      Object.assign(info, { samplerBinding }, group !== info.group && { samplerGroup: group });
    }
  }
}

function claim(group: number, binding: number, compilation: Compilation): void {
  const inUse = bindingsInUse(compilation);
  inUse.set(group, Math.max(inUse.get(group) ?? 0, binding + 1));
}

/** Also takes the separate textures and samplers away. */
export function bindVulkanResources(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  if (compilation.profile.output !== 'wgsl') return combineSamplers.run(mergeSets(modules), compilation);
  for (const { qualifiers } of resourcesOf(modules))
    if (qualifiers.binding !== undefined) claim(qualifiers.set ?? 0, qualifiers.binding, compilation);
  const combined = combineSamplers.run(modules, compilation);
  if (combined !== modules) bindPairs(modules, combined, compilation);
  return combined;
}
