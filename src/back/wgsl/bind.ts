// Gives a group and a binding to each resource that the code uses, gathers the loose uniforms into one buffer, lists
// all that in the reflection, and refuses what a WebGPU device cannot bind.

import type { BufferInfo } from '../../api/reflection.ts';
import { describeBlock } from '../../interface/describe-block.ts';
import { placeOf } from '../../interface/place-of.ts';
import { describeResources, type Resource } from '../../interface/describe-resources.ts';
import { floatToBits } from '../../ir/ieee.ts';
import { layOut, layOutBlock, packingOf } from '../../ir/layout.ts';
import { describe } from '../../ir/leaves.ts';
import type { Module, Stage } from '../../ir/module.ts';
import { isTexture, type StructType, type TextureType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { sourceOf } from '../../ir/variable.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import type { Limits } from '../../targets/profile.ts';
import type { Names } from '../source/names.ts';
import { fitLayout, type Padding } from './lay-out.ts';
import { spellTexture, texelFormat } from './spelling.ts';
import type { Usage } from './usage.ts';

/** What a declaration says before its name. */
export interface Binding {
  readonly group: number;
  readonly binding: number;
  readonly samplerBinding?: number;
  /** For a buffer. */
  readonly space?: string;
  /** For a texture or an image. */
  readonly type?: string;
}

export interface Bindings {
  readonly variables: ReadonlyMap<Variable, Binding>;
  readonly padding: Padding;
  /** The buffer of loose uniforms, with the field that holds each. */
  readonly loose?: Binding & { readonly struct: StructType; readonly fields: ReadonlyMap<Variable, number> };
}

/** One resource of the program that some stage uses. Passes may have given each stage a variable of its own for it. */
interface Bound {
  readonly resource: Resource;
  readonly variables: Variable[];
  readonly stages: Stage[];
}

/** A stage compiled by itself numbers its bindings from here, so that it can meet the other in one bind group. */
const FIRST_BINDING: Record<Stage, number> = { vertex: 100, fragment: 200, compute: 0 };
const GROUPS = 4;
const BINDINGS_IN_GROUP = 1000;

const isLoose = ({ block, type }: Variable): boolean => !block && !isTexture(type);

class Binder {
  readonly variables = new Map<Variable, Binding>();
  readonly padding: Padding = new Map();
  readonly #modules: readonly Module[];
  readonly #usages: readonly Usage[];
  readonly #compilation: Compilation;
  /** By group and binding: who has it. */
  readonly #owners = new Map<string, Variable | undefined>();
  readonly #counts = new Map<string, number>();

  constructor(modules: readonly Module[], usages: readonly Usage[], compilation: Compilation) {
    this.#modules = modules;
    this.#usages = usages;
    this.#compilation = compilation;
  }

  /** A sampler's `binding` is a texture unit, unless a `set` shows that the source was written for bind groups. */
  reserve({ variables: [variable] }: Bound): void {
    const { set, binding } = variable.qualifiers;
    if (binding === undefined || (set === undefined && variable.type.kind === 'sampler')) return;
    const key = `${set ?? 0} ${binding}`;
    if (!this.#owners.has(key) && binding < BINDINGS_IN_GROUP) this.#owners.set(key, variable);
  }

  gather(uniforms: readonly Bound[]): Bindings['loose'] {
    const { reflection } = this.#compilation;
    const members = uniforms.map(({ variables: [{ name, type }] }) => ({
      name: name.replace(/^gl_/, ''),
      type,
      qualifiers: {},
    }));
    const struct: StructType = { kind: 'struct', name: 'Uniforms', fields: members };
    const layout = layOut(struct, 'std140');
    fitLayout(layout, this.padding);
    const fields = new Map<Variable, number>();
    uniforms.forEach(({ resource, variables }, index) => {
      const own = layOutBlock(variables[0]);
      for (const variable of variables) fields.set(variable, index);
      for (const { leaf, info } of resource.values) {
        const place = placeOf(own, leaf.path, reflection.buffers.length);
        place.offset += layout.members[index].offset;
        info.places = [place];
      }
    });
    const stages = this.#modules.map(({ stage }) => stage).filter((stage) => uniforms.some(usedIn(stage)));
    const binding = { group: 0, binding: this.#allot(0) };
    const buffer: BufferInfo = { kind: 'uniform', name: 'uniforms', ...binding, size: layout.size, stages };
    reflection.buffers.push(buffer);
    const last = uniforms[uniforms.length - 1].variables[0];
    this.#count('uniformBuffers', last, stages);
    this.#checkSize(buffer, last);
    return { ...binding, space: 'uniform', struct, fields };
  }

  bind(bound: Bound, emittedName: string): void {
    const { resource, variables, stages } = bound;
    const [variable] = variables;
    const { set: group = 0, binding: wanted } = variable.qualifiers;
    if (group >= GROUPS) this.#refuse(variable, `is in set ${group}, and WebGPU has ${GROUPS}; use a lower one`);
    const binding = this.#owners.get(`${group} ${wanted}`) === variable ? (wanted as number) : this.#allot(group);
    if (stages.includes('vertex') && this.#is('written', bound)) {
      this.#refuse(variable, 'is written, and WebGPU lets a vertex shader use only what is read-only; write elsewhere');
    }
    let details: Partial<Binding>;
    if (variable.block) details = this.#block(bound, { group, binding, emittedName });
    else if (variable.type.kind === 'image') details = this.#image(bound, { group, binding, emittedName });
    else {
      const type = variable.type as TextureType;
      if (type.dimension === '2DMS' && type.arrayed) this.#refuseType(variable, 'sampler2DMS');
      const sampler = this.#is('sampled', bound) ? { samplerBinding: this.#allot(group) } : {};
      details = { ...sampler, type: spellTexture(type) };
      const place = { group, textureBinding: binding, ...sampler };
      Object.assign(resource.samplers[0].info, { emittedName, emittedType: details.type, stages, ...place });
      this.#count('samplers', variable, stages);
    }
    for (const own of variables) this.variables.set(own, { group, binding, ...details });
  }

  #block({ resource, variables: [variable], stages }: Bound, place: Partial<BufferInfo>): Partial<Binding> {
    const buffer = Object.assign(describeBlock(variable, resource, this.#compilation)[0], place, { stages });
    fitLayout(layOut(variable.type, packingOf(variable)), this.padding);
    this.#count(`${buffer.kind}Buffers`, variable, stages);
    if (buffer.kind === 'uniform') {
      this.#checkSize(buffer, variable);
      return { space: 'uniform' };
    }
    buffer.readOnly = (buffer.readOnly || stages.includes('vertex')) && !this.#usages.some(has('written', variable));
    return { space: buffer.readOnly ? 'storage' : 'storage, read_write' };
  }

  #image(bound: Bound, place: Partial<BufferInfo>): Partial<Binding> {
    const { resource, variables, stages } = bound;
    const [variable] = variables;
    const { info } = resource.images[0];
    const texture = variable.type as TextureType;
    if (!/^(1D|2D|2DRect|3D)$/.test(texture.dimension) || (texture.arrayed && texture.dimension === '1D')) {
      this.#refuseType(variable, 'image2D or image2DArray');
    }
    const format = texelFormat(info.format ?? '');
    if (!format) {
      const cause = info.format ? `has the format ${info.format}, which WebGPU cannot store` : 'has no format';
      this.#refuse(variable, `${cause}; give it an rgba8, rgba16, r32, rg32 or rgba32 one, such as layout(rgba16f)`);
    }
    const [reads, writes] = [this.#is('loaded', bound), this.#is('written', bound)];
    if (reads && writes && !format.startsWith('r32')) {
      this.#refuse(
        variable,
        'is both read and written, which WebGPU allows only for r32f, r32i and r32ui; use two images',
      );
    }
    const access = !writes ? 'read' : reads ? 'readWrite' : 'write';
    const type = spellTexture(texture, `${format}, ${access.replace('W', '_w')}`);
    Object.assign(info, place, { emittedType: type, access, stages });
    this.#count('images', variable, stages);
    return { type };
  }

  #is(use: keyof Usage, { variables }: Bound): boolean {
    return variables.some((variable) => this.#usages.some(has(use, variable)));
  }

  #allot(group: number): number {
    let binding = this.#modules.length === 1 ? FIRST_BINDING[this.#modules[0].stage] : 0;
    while (this.#owners.has(`${group} ${binding}`)) binding++;
    this.#owners.set(`${group} ${binding}`, undefined);
    return binding;
  }

  #count(what: keyof Limits, variable: Variable, stages: readonly Stage[]): void {
    for (const stage of stages) {
      const count = (this.#counts.get(what + stage) ?? 0) + 1;
      this.#counts.set(what + stage, count);
      const limit = this.#compilation.profile[stage]?.limits[what] ?? Infinity;
      const things = what.replace('B', ' b');
      if (count > limit)
        this.#refuse(variable, `is one more than the ${limit} ${things} of a ${stage} shader in WebGPU; use fewer`);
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

const has =
  (use: keyof Usage, variable: Variable) =>
  (usage: Usage): boolean =>
    usage[use].has(variable);

const usedIn =
  (stage: Stage) =>
  ({ stages }: Bound): boolean =>
    stages.includes(stage);

export function bindResources(
  modules: readonly Module[],
  usages: readonly Usage[],
  names: readonly Names[],
  compilation: Compilation,
): Bindings {
  const resources = describeResources(modules, compilation);
  // OpenGL supplies this itself, and its range is that of WebGPU's default viewport.
  for (const info of compilation.reflection.uniforms) {
    if (/^gl_DepthRange\.(far|diff)/.test(info.name)) info.initial = [floatToBits(1)];
  }
  const used = new Map<Resource, Bound & { name: string }>();
  modules.forEach(({ variables, stage }, index) => {
    for (const variable of variables.filter((variable) => usages[index].named.has(variable))) {
      const resource = resources.get(sourceOf(variable)) as Resource;
      const bound = used.get(resource) ?? { resource, variables: [], stages: [], name: names[index].get(variable) };
      used.set(resource, bound);
      bound.variables.push(variable);
      bound.stages.push(stage);
    }
  });
  const binder = new Binder(modules, usages, compilation);
  const loose = [...used.values()].filter(({ variables }) => isLoose(variables[0]));
  const others = [...used.values()].filter(({ variables }) => !isLoose(variables[0]));
  for (const bound of others) binder.reserve(bound);
  const gathered = loose.length ? binder.gather(loose) : undefined;
  for (const bound of others) binder.bind(bound, bound.name);
  for (const [variable, resource] of resources) {
    if (used.has(resource)) continue;
    // What no stage uses is listed with no group, and is not bound.
    resource.stages.length = 0;
    if (variable.storage === 'buffer') describeBlock(variable, resource, compilation);
  }
  return { variables: binder.variables, padding: binder.padding, loose: gathered };
}
