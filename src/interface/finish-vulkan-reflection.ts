// Adds to the reflection what only Vulkan's GLSL has: specialization constants, subpass inputs, the sets that a target
// has merged, and blocks of one name in two stages.

import type { BufferInfo, OverrideInfo, Reflection, UniformInfo } from '../api/reflection.ts';
import type { Module } from '../ir/module.ts';
import { isOverride, overridesIn } from '../ir/overrides.ts';
import { elementType } from '../ir/types.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { areOneBuffer } from '../support/buffer-views.ts';
import { fixedIds } from '../transform/fold-specialization.ts';
import { describeOverride } from './describe-override.ts';

function listOverrides(modules: readonly Module[]): OverrideInfo[] {
  const fixed = fixedIds(modules);
  const listed = new Map<string, OverrideInfo>();
  for (const { variables, fixedOverrides = [] } of modules) {
    for (const override of [...variables.filter(isOverride), ...fixedOverrides]) {
      const info = describeOverride(override, override.type.name, fixed.has(override.qualifiers.id));
      listed.set(JSON.stringify(info), info);
    }
  }
  return [...listed.values()].sort((first, second) => Number(first.id) - Number(second.id));
}

/** The index of an element of `array`, 0 if the name is its own, and nothing for any other name. */
function elementOf(name: string | undefined, array: string): number | undefined {
  if (name === array) return 0;
  return name?.startsWith(`${array}[`) ? Number.parseInt(name.slice(array.length + 1), 10) : undefined;
}

function describeSources({ stage, variables }: Module, { reflection, profile }: Compilation): void {
  const hasSets = profile.output === 'wgsl';
  for (const { name, type, block, qualifiers } of variables) {
    const { set: group, binding, inputAttachment } = qualifiers;
    for (const info of reflection.samplers) {
      const element = elementOf(info.textureName ?? info.name, name);
      if (element === undefined) continue;
      if (inputAttachment !== undefined)
        Object.assign(info, { type: elementType(type).name, inputAttachment: inputAttachment + element });
      if (!hasSets && binding !== undefined) Object.assign(info, { group, textureBinding: binding });
    }
    if (hasSets || binding === undefined) continue;
    for (const info of block ? reflection.buffers : reflection.images) {
      // The other elements of an array have no binding of their own in the source, and keep those of the output.
      if (elementOf(info.name, block?.name ?? name) !== 0 || !info.stages.includes(stage) || info.group !== undefined)
        continue;
      Object.assign(info, { group, binding }, info.binding !== binding && { emittedBinding: info.binding });
    }
  }
}

/** Two members of one name in one buffer become one leaf. Any other name that repeats gets its stage in front. */
function separateNames(reflection: Reflection): void {
  const { buffers } = reflection;
  const bufferOf = ({ places }: UniformInfo): BufferInfo | undefined => places && buffers[places[0].buffer];
  const leaves = new Map<string, UniformInfo>();
  for (const info of reflection.uniforms) {
    const earlier = leaves.get(info.name);
    const [first, second] = [earlier && bufferOf(earlier), bufferOf(info)];
    if (!earlier || !(earlier.places || earlier.calls)) leaves.set(info.name, info);
    else if (first && second && areOneBuffer(first, second) && earlier.type === info.type)
      earlier.places?.push(...(info.places ?? []));
    else if (info.places || info.calls) leaves.set(`fragment.${info.name}`, { ...info, name: `fragment.${info.name}` });
  }
  reflection.uniforms = [...leaves.values()];
  for (const buffer of buffers) {
    const first = buffers.find(({ name, kind }) => name === buffer.name && kind === buffer.kind) as BufferInfo;
    if (first !== buffer && !areOneBuffer(first, buffer)) buffer.name = `fragment.${buffer.name}`;
  }
}

export function finishVulkanReflection(modules: readonly Module[], compilation: Compilation): void {
  const { reflection, options } = compilation;
  if (options.preset !== 'vulkan') return;
  const overrides = listOverrides(modules);
  if (overrides.length > 0) reflection.overrides = overrides;
  const { workgroupFormulas } = modules[0].settings;
  if (workgroupFormulas)
    reflection.workgroupSizeIds = workgroupFormulas.map((size) => overridesIn(size)[0]?.qualifiers.id ?? null);
  for (const module of modules) describeSources(module, compilation);
  if (modules.length > 1) separateNames(reflection);
}
