// Makes WebGPU's layouts, uniform buffers and bind groups from the reflection, by the names in the source.

import type { Reflection } from '../api/reflection.ts';
import type { Stage } from '../ir/module.ts';
import { UniformStore, type UniformValues } from './uniform-store.ts';

/** A sampler takes a view, with a `GPUSampler` unless the shader only fetches from it. An image takes a view alone.
 * Where the source keeps the two apart, a texture takes a view and a sampler a `GPUSampler`, each under its own name. */
export type WebGPUResource =
  | GPUBuffer
  | GPUBufferBinding
  | GPUTextureView
  | GPUSampler
  | GPUExternalTexture
  | { view: GPUTextureView; sampler?: GPUSampler };

export interface WebGPUBindings<Uniforms = unknown> {
  /** For the pipeline. */
  readonly layout: GPUPipelineLayout;
  /** Queues those of `values` that differ from last time. They hold for everything submitted afterwards. */
  write(values: UniformValues<Uniforms>): void;
  /**
   * One bind group for each index, from resources keyed by the source's names of samplers, images and blocks.
   * A uniform block that is left out gets the buffer that `write` fills. With `pushConstants`, these groups get push
   * constants of their own, so that the draws of one submission can differ in them.
   */
  createGroups(
    resources?: Readonly<Record<string, WebGPUResource>>,
    pushConstants?: UniformValues<Uniforms>,
  ): GPUBindGroup[];
  destroy(): void;
}

/** One binding. A buffer has its index in the reflection. */
interface BindGroupSlot {
  /** Stages and pairs that share the binding may each have a name for it. */
  readonly names: string[];
  /** Set for a sampler that has a name of its own, and does not come with its texture. */
  readonly standsAlone?: boolean;
  readonly entry: GPUBindGroupLayoutEntry;
  readonly buffer?: number;
}

// The values of GPUShaderStage and GPUBufferUsage, so that layouts can be made where WebGPU is absent.
const VISIBILITY: Record<Stage, number> = { vertex: 1, fragment: 2, compute: 4 };
const UNIFORM_AND_COPY_DESTINATION = 64 | 8;

const dimensionOf = (emittedType: string): GPUTextureViewDimension =>
  /(\dd|cube)(_array)?/.exec(emittedType)?.[0].replace('_', '-') as GPUTextureViewDimension;

function slotsByGroup({ buffers, samplers, images }: Reflection): BindGroupSlot[][] {
  const groups: BindGroupSlot[][] = [];
  const add = (
    { name, group, stages, standsAlone }: { name: string; group?: number; stages: Stage[]; standsAlone?: boolean },
    binding: number | undefined,
    layout: Partial<GPUBindGroupLayoutEntry>,
    buffer?: number,
  ): void => {
    if (group === undefined || binding === undefined || !stages.length) return;
    while (groups.length <= group) groups.push([]);
    const visibility = stages.reduce((bits, stage) => bits | VISIBILITY[stage], 0);
    // A separate texture or sampler is listed once for each pair that it is in.
    const known = groups[group].find(({ entry }) => entry.binding === binding);
    known?.names.push(name);
    if (!known) groups[group].push({ names: [name], standsAlone, entry: { binding, visibility, ...layout }, buffer });
    else Object.assign(known.entry, layout.texture?.sampleType === 'float' && layout).visibility |= visibility;
  };
  buffers.forEach((info, index) => {
    add(info, info.binding, { buffer: { type: info.readOnly ? 'read-only-storage' : info.kind } }, index);
  });
  for (const info of samplers) {
    const { emittedType: type, samplerBinding, samplerType, stages, group, samplerGroup = group } = info;
    const isShadow = type.includes('depth');
    const integer = /<([iu])/.exec(type)?.[1];
    const filters = samplerBinding !== undefined && !integer && !isShadow;
    const real = isShadow ? 'depth' : filters ? 'float' : 'unfilterable-float';
    const sampleType = integer === 'i' ? 'sint' : integer ? 'uint' : real;
    const texture = { sampleType, viewDimension: dimensionOf(type), multisampled: type.includes('multi') } as const;
    const compares = samplerType ? samplerType === 'sampler_comparison' : isShadow;
    const { textureName = info.name, samplerName } = info;
    add(
      { name: textureName, group, stages },
      info.textureBinding,
      type.includes('external') ? { externalTexture: {} } : { texture },
    );
    add({ name: samplerName ?? info.name, group: samplerGroup, stages, standsAlone: !!samplerName }, samplerBinding, {
      sampler: { type: compares ? 'comparison' : filters ? 'filtering' : 'non-filtering' },
    });
  }
  for (const info of images) {
    const format = /<(\w+)/.exec(info.emittedType)?.[1] as GPUTextureFormat;
    const access = info.access === 'readWrite' ? 'read-write' : (`${info.access}-only` as const);
    add(info, info.binding, { storageTexture: { format, access, viewDimension: dimensionOf(info.emittedType) } });
  }
  return groups;
}

/** One descriptor for each group index, with the bindings that the code uses. */
export function bindGroupLayouts(reflection: Reflection): { entries: GPUBindGroupLayoutEntry[] }[] {
  return slotsByGroup(reflection).map((slots) => ({ entries: slots.map(({ entry }) => entry) }));
}

function resourceFor(
  { names: [name], standsAlone, entry }: BindGroupSlot,
  given: WebGPUResource | undefined,
): GPUBindingResource {
  const whole = (given ?? {}) as Partial<GPUBufferBinding> & { view?: GPUTextureView; sampler?: GPUSampler };
  const resource = entry.sampler
    ? (whole.sampler ?? (standsAlone ? given : undefined))
    : entry.buffer && !whole.buffer
      ? given && { buffer: given }
      : (whole.view ?? given);
  if (resource) return resource as GPUBindingResource;
  throw new Error(`'${name}' has no ${entry.buffer ? 'buffer' : entry.sampler ? 'sampler' : 'view'}`);
}

/** Every uniform starts at its initializer, or at zero. `descriptors` may be `bindGroupLayouts` with changes. */
export function createBindings<Uniforms>(
  device: GPUDevice,
  reflection: Reflection<Uniforms>,
  descriptors = bindGroupLayouts(reflection),
): WebGPUBindings<Uniforms> {
  const layouts = descriptors.map((descriptor) => device.createBindGroupLayout(descriptor));
  const store = new UniformStore(reflection);
  const create = ({ byteLength: size }: DataView): GPUBuffer =>
    device.createBuffer({ size, usage: UNIFORM_AND_COPY_DESTINATION });
  const buffers: (GPUBuffer | undefined)[] = [];
  store.blocks.forEach((block, index) => {
    if (reflection.buffers[index].kind === 'uniform')
      buffers[index] = buffers[store.blocks.indexOf(block)] ?? create(block.view);
  });
  const pushed = store.blocks[reflection.buffers.findIndex(({ pushConstant }) => pushConstant)]?.view;
  const upload = (index: number, view: DataView<ArrayBuffer>, start: number, size: number): void =>
    device.queue.writeBuffer(buffers[index] as GPUBuffer, start, view, start, size);
  const write = (values: UniformValues<Uniforms>): void => {
    store.set(values as UniformValues);
    store.flush(upload);
  };
  store.flush(upload);
  return {
    layout: device.createPipelineLayout({ bindGroupLayouts: layouts }),
    write,
    createGroups(resources = {}, pushConstants) {
      const given = new Map(Object.entries(resources));
      if (pushConstants) write(pushConstants);
      const own = pushConstants && pushed && create(pushed);
      if (own) device.queue.writeBuffer(own, 0, pushed);
      const find = ({ names, buffer = -1 }: BindGroupSlot): WebGPUResource | undefined =>
        names.map((name) => given.get(name)).find(Boolean) ??
        ((reflection.buffers[buffer]?.pushConstant && own) || buffers[buffer]);
      return slotsByGroup(reflection).map((slots, group) => {
        const entries = slots.map((slot) => ({
          binding: slot.entry.binding,
          resource: resourceFor(slot, find(slot)),
        }));
        return device.createBindGroup({ layout: layouts[group], entries });
      });
    },
    destroy() {
      for (const buffer of buffers) buffer?.destroy();
    },
  };
}

/** How many workgroups cover this many invocations along each axis: the arguments of `dispatchWorkgroups`. */
export function workgroupCounts(
  { workgroupSize = [1, 1, 1] }: Reflection,
  ...invocations: number[]
): [number, number, number] {
  return workgroupSize.map((size, axis) => Math.ceil((invocations[axis] ?? 1) / size)) as [number, number, number];
}
