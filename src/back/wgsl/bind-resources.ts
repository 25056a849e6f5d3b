// Gives a group and a binding to each resource that the code uses, gathers the loose uniforms into one buffer, lists
// all that in the reflection, and refuses what a WebGPU device cannot bind.

import type { BufferInfo, SamplerInfo } from '../../api/reflection.ts';
import { describeBlock } from '../../interface/describe-block.ts';
import { describeResources, type Resource } from '../../interface/describe-resources.ts';
import { firstFreeBinding } from '../../interface/free-bindings.ts';
import { placeOf } from '../../interface/place-of.ts';
import { floatToBits } from '../../ir/ieee.ts';
import { layOut, layOutBlock, packingOf } from '../../ir/layout.ts';
import { describe } from '../../ir/leaves.ts';
import type { Module, Stage } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { isTexture, type StructType, type TextureType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { plainName, sourceOf } from '../../ir/variable.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { sideTable } from '../../pipeline/pass.ts';
import { areOneBuffer } from '../../support/buffer-views.ts';
import type { Limits } from '../../targets/profile.ts';
import { fitLayout, type Padding } from './lay-out-buffers.ts';
import { findResourceUse, type ResourceUse } from './resource-use.ts';
import { STORAGE_DIMENSIONS, spellTexture, TEXEL_FORMATS } from './spelling.ts';

/** What a declaration says before its name. */
export interface BindPoint {
  readonly group: number;
  readonly binding: number;
  readonly samplerBinding?: number;
  /** Where a texture and a sampler of the source are bound apart, several pairs can share each. */
  readonly pair?: Pick<SamplerInfo, 'textureName' | 'samplerName' | 'samplerGroup'>;
  /** For a buffer. */
  readonly space?: string;
  /** For a texture or an image. */
  readonly type?: string;
  /** Its entry in the reflection, which gets the name that is printed. */
  readonly info?: { emittedName?: string };
}

export interface BindGroups {
  readonly variables: Map<Variable, BindPoint>;
  readonly padding: Padding;
  /** The textures, parameters too, that have a sampler beside them. */
  sampled?: ReadonlySet<Variable>;
  /** The buffer of loose uniforms, with the field that holds each. */
  loose?: BindPoint & { readonly struct: StructType; readonly fields: ReadonlyMap<Variable, number> };
}

export const bindGroupsOf = sideTable((): BindGroups => ({ variables: new Map(), padding: new Map() }));

/** One resource of the program that some stage uses. Passes may have given each stage a variable of its own for it. */
interface Bound {
  readonly resource: Resource;
  readonly variables: Variable[];
  readonly stages: Stage[];
}

const BINDINGS_IN_GROUP = 1000;

/** What each limit counts, as a message says it. */
const LIMITED = {
  uniformBuffers: 'uniform buffers',
  storageBuffers: 'storage buffers',
  samplers: 'samplers',
  images: 'images',
} satisfies Partial<Record<keyof Limits, string>>;

/** Whether it goes in the one buffer that holds the uniforms which are in no block. */
export const isLoose = ({ storage, block, type }: Variable): boolean =>
  storage === 'uniform' && !block && !isTexture(type);

const slotOf = (group: number, binding: number): number => group * BINDINGS_IN_GROUP + binding;

class Binder {
  readonly #groups: BindGroups;
  readonly #modules: readonly Module[];
  readonly #use: ResourceUse;
  readonly #compilation: Compilation;
  /** By `slotOf` a group and a binding: who has it. */
  readonly #owners = new Map<number, Variable | undefined>();
  /** By a stage and a slot: the name under which that stage uses it. */
  readonly #users = new Map<string, string>();
  readonly #counts = new Map<string, Set<Variable | number>>();

  constructor(modules: readonly Module[], use: ResourceUse, compilation: Compilation) {
    this.#groups = bindGroupsOf(compilation);
    this.#modules = modules;
    this.#use = use;
    this.#compilation = compilation;
  }

  /** A sampler's `binding` is a texture unit, unless a `set` shows that the source was written for bind groups. */
  reserve({ variables: [variable] }: Bound): void {
    const { set, binding } = variable.qualifiers;
    if (binding === undefined || (set === undefined && variable.type.kind === 'sampler')) return;
    const key = slotOf(set ?? 0, binding);
    if (!this.#owners.has(key) && binding < BINDINGS_IN_GROUP) this.#owners.set(key, variable);
  }

  gather(uniforms: readonly Bound[]): BindGroups['loose'] {
    const { reflection } = this.#compilation;
    const members = uniforms.map(({ variables }) => ({
      name: plainName(variables[0]),
      type: variables[0].type,
      qualifiers: {},
    }));
    const struct: StructType = { kind: 'struct', name: 'Uniforms', fields: members };
    const layout = layOut(struct, 'std140');
    fitLayout(layout, this.#groups.padding);
    const fields = new Map<Variable, number>();
    uniforms.forEach(({ resource: { values }, variables }, field) => {
      const member = layout.members[field];
      // The host writes the source's type, which a pass may have changed.
      const own = variables[0].origin ? layOutBlock(variables[0]) : member.layout;
      for (let index = 0; index < variables.length; index++) fields.set(variables[index], field);
      for (let index = 0; index < values.length; index++) {
        const place = placeOf(own, values[index].leaf.path, reflection.buffers.length);
        place.offset += member.offset;
        values[index].info.places = [place];
      }
    });
    const stages = this.#modules.map(({ stage }) => stage).filter((stage) => uniforms.some(usedIn(stage)));
    const binding = this.#allot(0);
    const buffer: BufferInfo = { kind: 'uniform', name: 'uniforms', group: 0, binding, size: layout.size, stages };
    reflection.buffers.push(buffer);
    const last = uniforms[uniforms.length - 1].variables[0];
    this.#count('uniformBuffers', last, stages);
    this.#checkSize(buffer, last);
    return { group: 0, binding, space: 'uniform', struct, fields };
  }

  bind(bound: Bound): void {
    const { resource, variables, stages } = bound;
    const variable = variables[0];
    // An earlier pass has placed the pairs of Vulkan's separate textures and samplers.
    const pair = resource.samplers.find(({ info }) => info.textureBinding !== undefined)?.info;
    const { set: group = 0, binding: wanted } = pair
      ? { set: pair.group, binding: pair.textureBinding }
      : variable.qualifiers;
    const { bindGroups = 4 } = machineFor(this.#modules[0], this.#compilation).limits;
    const highest = Math.max(group, pair?.samplerGroup ?? 0);
    if (highest >= bindGroups)
      this.#refuse(variable, `is in set ${highest}, and WebGPU has ${bindGroups}; use a lower one`);
    const isKept =
      wanted !== undefined &&
      (this.#insistsOn(bound, group, wanted, pair?.textureName) ||
        this.#owners.get(slotOf(group, wanted)) === variable);
    const binding = isKept ? wanted : this.#allot(group);
    if (stages.includes('vertex') && this.#is('written', bound)) {
      this.#refuse(variable, 'is written, and WebGPU lets a vertex shader use only what is read-only; write elsewhere');
    }
    let details: Partial<BindPoint>;
    if (variable.block) details = this.#block(bound, { group, binding });
    else if (variable.type.kind === 'image') details = this.#image(bound, { group, binding });
    else {
      const type = variable.type as TextureType;
      if (type.dimension === '2DMS' && type.arrayed) this.#refuseType(variable, 'sampler2DMS');
      const { info } = resource.samplers[0];
      info.emittedType = spellTexture(type);
      info.stages = stages;
      info.group = group;
      info.textureBinding = binding;
      if (this.#is('sampled', bound)) info.samplerBinding ??= this.#allot(group);
      else delete info.samplerBinding;
      details = { samplerBinding: info.samplerBinding, pair, type: info.emittedType, info };
      this.#count('samplers', variable, stages, slotOf(group, binding));
    }
    for (const own of variables) this.#groups.variables.set(own, { group, binding, ...details });
  }

  /** Vulkan's bindings are never changed. Its stages share one by number, whatever each of them calls it. */
  #insistsOn({ variables: [variable], stages }: Bound, group: number, binding: number, name = variable.name): boolean {
    if (this.#compilation.options.preset !== 'vulkan') return false;
    if (binding >= BINDINGS_IN_GROUP)
      this.#refuse(variable, `has binding ${binding}, and WebGPU's end at ${BINDINGS_IN_GROUP - 1}; use a lower one`);
    for (const stage of stages) {
      const key = stage + slotOf(group, binding);
      const other = this.#users.get(key) ?? name;
      if (other !== name)
        this.#refuse(
          variable,
          `has the set and the binding of '${other}', and only single blocks of one kind can be views of one buffer; bind it elsewhere`,
        );
      this.#users.set(key, name);
    }
    return true;
  }

  #block({ resource, variables: [variable], stages }: Bound, place: Partial<BufferInfo>): Partial<BindPoint> {
    const buffer = Object.assign(describeBlock(variable, resource, this.#compilation)[0], place, { stages });
    fitLayout(layOut(variable.type, packingOf(variable)), this.#groups.padding);
    this.#count(`${buffer.kind}Buffers`, variable, stages);
    if (buffer.kind === 'uniform') {
      this.#checkSize(buffer, variable);
      return { space: 'uniform', info: buffer };
    }
    buffer.readOnly = (buffer.readOnly || stages.includes('vertex')) && !this.#use.written.has(variable);
    return { space: buffer.readOnly ? 'storage' : 'storage, read_write', info: buffer };
  }

  #image(bound: Bound, place: Partial<BufferInfo>): Partial<BindPoint> {
    const { resource, variables, stages } = bound;
    const [variable] = variables;
    const { info } = resource.images[0];
    const texture = variable.type as TextureType;
    if (!STORAGE_DIMENSIONS.includes(texture.dimension) || (texture.arrayed && texture.dimension === '1D')) {
      this.#refuseType(variable, 'image2D or image2DArray');
    }
    const format = TEXEL_FORMATS.get(info.format);
    if (!format) {
      const cause = info.format ? `has the format ${info.format}, which WebGPU cannot store` : 'has no format';
      this.#refuse(variable, `${cause}; give it an rgba8, rgba16, r32, rg32 or rgba32 one, such as layout(rgba16f)`);
    }
    const [reads, writes] = [this.#is('loaded', bound), this.#is('written', bound)];
    if (reads && writes && !format.isReadWrite) {
      this.#refuse(
        variable,
        'is both read and written, which WebGPU allows only for r32f, r32i and r32ui; use two images',
      );
    }
    const access = !writes ? 'read' : reads ? 'readWrite' : 'write';
    const type = spellTexture(texture, `${format.name}, ${access === 'readWrite' ? 'read_write' : access}`);
    Object.assign(info, place, { emittedType: type, access, stages });
    this.#count('images', variable, stages);
    return { type, info };
  }

  #is(use: keyof ResourceUse, { variables }: Bound): boolean {
    return variables.some((variable) => this.#use[use].has(variable));
  }

  #allot(group: number): number {
    let binding = firstFreeBinding(group, this.#modules, this.#compilation);
    while (this.#owners.has(slotOf(group, binding))) binding++;
    this.#owners.set(slotOf(group, binding), undefined);
    return binding;
  }

  #count(what: keyof typeof LIMITED, variable: Variable, stages: readonly Stage[], slot?: number): void {
    for (const stage of stages) {
      const counted = (this.#counts.get(what + stage) ?? new Set()).add(slot ?? variable);
      this.#counts.set(what + stage, counted);
      const limit = this.#compilation.profile[stage]?.limits[what] ?? Infinity;
      if (counted.size > limit)
        this.#refuse(
          variable,
          `is one more than the ${limit} ${LIMITED[what]} of a ${stage} shader in WebGPU; use fewer`,
        );
    }
  }

  #checkSize({ size }: BufferInfo, variable: Variable): void {
    const limit = machineFor(this.#modules[0], this.#compilation).limits.uniformBytes ?? Infinity;
    if (size <= limit) return;
    this.#refuse(variable, `ends a uniform buffer of ${size} bytes, and WebGPU allows ${limit}; use a storage buffer`);
  }

  #refuseType(variable: Variable, instead: string): never {
    return this.#refuse(variable, `is a ${sourceOf(variable).type.name}, which WebGPU lacks; use ${instead}`);
  }

  #refuse(variable: Variable, complaint: string): never {
    return this.#compilation.report.fail(variable.span, `${describe(variable)} ${complaint}`);
  }
}

const usedIn =
  (stage: Stage) =>
  ({ stages }: Bound): boolean =>
    stages.includes(stage);

/** OpenGL supplies `gl_DepthRange` itself, and its range is that of WebGPU's default viewport: all but `near` are 1. */
function setDepthRange({ values }: Resource): void {
  for (const { info } of values.slice(1)) info.initial = [floatToBits(1)];
}

/** The bound buffer of which a Vulkan block is another view. */
function viewedBuffer(
  { block, storage, type, qualifiers }: Variable,
  { options, reflection }: Compilation,
): BufferInfo | undefined {
  if (options.preset !== 'vulkan' || !block || type.kind !== 'struct' || qualifiers.binding === undefined)
    return undefined;
  const kind = storage === 'buffer' ? 'storage' : 'uniform';
  return reflection.buffers.find((buffer) =>
    areOneBuffer(buffer, { kind, group: qualifiers.set, binding: qualifiers.binding }),
  );
}

export function bindResources(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const resources = describeResources(modules, compilation);
  const used = new Map<Resource, Bound>();
  const loose: Bound[] = [];
  const others: Bound[] = [];
  for (const module of modules) {
    const { variables, stage } = module;
    const { globals } = summaryOf(module);
    for (let index = 0; index < variables.length; index++) {
      const variable = variables[index];
      if ((variable.storage !== 'uniform' && variable.storage !== 'buffer') || !globals.has(variable)) continue;
      const resource = resources.get(sourceOf(variable)) as Resource;
      const known = used.get(resource);
      if (known) {
        known.variables.push(variable);
        known.stages.push(stage);
        continue;
      }
      const bound = { resource, variables: [variable], stages: [stage] };
      used.set(resource, bound);
      (isLoose(variable) ? loose : others).push(bound);
    }
  }
  const groups = bindGroupsOf(compilation);
  const use = findResourceUse(modules);
  const binder = new Binder(modules, use, compilation);
  groups.sampled = use.sampled;
  others.forEach(binder.reserve, binder);
  if (loose.length) groups.loose = binder.gather(loose);
  others.forEach(binder.bind, binder);
  resources.forEach((resource, variable) => {
    if (variable.builtIn === 'depthRange') setDepthRange(resource);
    if (used.has(resource)) return;
    // What no stage uses is listed with no group, and is not bound.
    resource.stages.length = 0;
    const shared = viewedBuffer(variable, compilation);
    if (variable.storage !== 'buffer' && !shared) return;
    const [buffer] = describeBlock(variable, resource, compilation);
    if (!shared) return;
    const { group, stages, readOnly } = shared;
    Object.assign(buffer, { group, stages }, readOnly !== undefined && { readOnly });
  });
  return modules;
}
