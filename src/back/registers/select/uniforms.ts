// Gives registers to one stage's uniforms and samplers, and tells the reflection. Only the leaves that the code reads
// get a place, and small ones fill the lanes that larger ones leave; a variable that is indexed at run time lies whole.

import type { SamplerInfo } from '../../../api/reflection.ts';
import { describeBlock } from '../../../interface/describe-block.ts';
import type { Resource } from '../../../interface/describe-resources.ts';
import { describeResources } from '../../../interface/describe-resources.ts';
import { placeOf } from '../../../interface/place-of.ts';
import type { SourceRegister } from '../../../ir/assembly.ts';
import { layOutBlock, roundUp } from '../../../ir/layout.ts';
import type { Module } from '../../../ir/module.ts';
import type { Declaration } from '../../../ir/registers.ts';
import {
  contains,
  isDiscrete,
  isNumeric,
  isSmallType,
  isTexture,
  memberType,
  type TextureType,
} from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { sourceOf } from '../../../ir/variable.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import { sideTable } from '../../../pipeline/pass.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { keptArray, keptDeclaration, keptParameter, keptRegister, portLimit, unitFor } from './kept.ts';
import { type Home, LANE, type Part, type Piece, partAt, REGISTER, type Reads, wholeOf, wordAt } from './layout.ts';
import { textureTarget } from './textures.ts';
import type { Word } from './writer.ts';

/** What the stages of a program share. */
interface SharedResources {
  resources: Map<Variable, Resource>;
  /** The constant buffer of each block, or of the first block of an array. */
  readonly blocks: Map<Resource, number>;
  readonly units: Map<SamplerInfo, number>;
}

const sharedResources = sideTable<SharedResources>(() => ({
  resources: new Map(),
  blocks: new Map(),
  units: new Map(),
}));

/** The pass that lists the uniforms in the reflection. Selection later adds where each lies. */
export function listUniforms(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  sharedResources(compilation).resources = describeResources(modules, compilation);
  return modules;
}

const VIEW_TYPES = { float: 'FLOAT', int: 'SINT', uint: 'UINT' };

const partAtPath = (variable: Variable, path: readonly number[]): Part => path.reduce<Part>(partAt, wholeOf(variable));

export class UniformRegisters implements Home {
  readonly declarations: Declaration[] = [];
  readonly #module: Module;
  readonly #compilation: Compilation;
  readonly #shared: SharedResources;
  readonly #unit: RegisterUnit;
  /** For each variable, by the offset of a leaf in it: its offset in the constant registers, or its sampler unit. */
  readonly #places = new Map<Variable, Map<number, number>>();
  /** The offset of each variable that lies whole. */
  readonly #starts = new Map<Variable, number>();
  /** Where a register is free to its end, by the bytes left there. */
  readonly #gaps = new Map<number, number[]>();
  #size = 0;

  constructor(module: Module, reads: Map<Variable, Reads>, compilation: Compilation) {
    this.#module = module;
    this.#compilation = compilation;
    this.#shared = sharedResources(compilation);
    this.#unit = unitFor(module, compilation);
    const uniforms = module.variables.filter(({ storage }) => storage === 'uniform');
    const loose = uniforms.filter(({ block }) => !block);
    for (const variable of loose) this.#places.set(variable, new Map());
    for (const variable of uniforms) if (variable.block && reads.has(variable)) this.#bindBlock(variable);
    this.#placeValues(loose, reads);
    this.#describeValues(loose);
    for (const variable of loose) this.#bindSamplers(variable, reads.get(variable));
  }

  word(variable: Variable, { offset, leaf }: Piece): Word {
    const place = this.#places.get(variable)?.get(leaf.offset) as number;
    if (isTexture(leaf.layout.type)) return { from: { file: 'SAMP', index: place }, lane: 0 };
    if (variable.block) {
      const size = roundUp(layOutBlock(variable).size, REGISTER);
      const buffer = (this.#shared.blocks.get(this.#resource(variable)) as number) + Math.floor(offset / size);
      return wordAt({ file: 'CONST', index: 0, buffer }, offset % size);
    }
    const kept = this.#kept(variable);
    const [buffer, array] = [kept?.buffer, kept && keptArray(variable, kept, this.#unit)];
    return wordAt(
      { file: 'CONST', index: 0, ...(buffer && { buffer }), ...(array && { array }) },
      this.#offset(variable, leaf) + offset - leaf.offset,
    );
  }

  #resource(variable: Variable): Resource {
    return this.#shared.resources.get(sourceOf(variable)) as Resource;
  }

  #kept(variable: Variable): SourceRegister | undefined {
    return keptRegister(variable, this.#module, this.#unit);
  }

  /** NaN if the leaf has no place. */
  #offset(variable: Variable, { offset }: Part): number {
    const start = this.#starts.get(variable);
    return start === undefined ? (this.#places.get(variable)?.get(offset) ?? Number.NaN) : start + offset;
  }

  #bindBlock(variable: Variable): void {
    const { blocks } = this.#shared;
    const { reflection } = this.#compilation;
    const resource = this.#resource(variable);
    if (!blocks.has(resource)) {
      const first = reflection.buffers.filter(({ emittedName }) => emittedName).length + 1;
      blocks.set(resource, first);
      for (const [index, info] of describeBlock(variable, resource, this.#compilation).entries()) {
        info.emittedName = `CONST[${first + index}]`;
      }
    }
    const registers = Math.ceil(layOutBlock(variable).size / REGISTER);
    for (let index = 0; index * registers * REGISTER < wholeOf(variable).layout.size; index++) {
      const buffer = (blocks.get(resource) as number) + index;
      this.declarations.push({ file: 'CONST', first: 0, last: registers - 1, buffer, span: variable.span });
    }
  }

  #placeValues(variables: readonly Variable[], reads: Map<Variable, Reads>): void {
    const values = variables.filter(({ type }) => contains(type, isNumeric));
    for (const variable of values) {
      const kept = this.#kept(variable);
      if (!kept) continue;
      const declaration = keptDeclaration(variable, kept, this.#unit);
      this.#starts.set(variable, kept.index * REGISTER);
      this.declarations.push(declaration);
      if (!kept.buffer) this.#size = Math.max(this.#size, (declaration.last + 1) * REGISTER);
      // A uniform of the compiler's own becomes a local parameter, past those that the source has.
      for (const { leaf } of this.#resource(variable).values) {
        const parameter = keptParameter(leaf.name);
        if (parameter?.isLocal) this.#size = Math.max(this.#size, parameter.offset + REGISTER);
      }
    }
    const leaves: [Variable, Part][] = [];
    for (const variable of values.filter((value) => !this.#starts.has(value))) {
      const { isIndexed, pieces } = reads.get(variable) ?? {};
      if (isIndexed) {
        this.#starts.set(variable, this.#claim(roundUp(wholeOf(variable).layout.size, REGISTER)));
        this.#declareFrom(this.#starts.get(variable) as number);
      }
      for (const { leaf } of isIndexed ? [] : (pieces?.values() ?? [])) {
        if (isNumeric(leaf.layout.type)) leaves.push([variable, leaf]);
      }
    }
    const start = this.#size;
    // The smallest come last, when the gaps are known.
    const size = ([, { layout }]: [Variable, Part]): number => Math.min(layout.size, REGISTER);
    for (const [variable, { offset, layout }] of leaves.sort((x, y) => size(y) - size(x))) {
      const places = this.#places.get(variable) as Map<number, number>;
      if (!places.has(offset)) places.set(offset, this.#claim(layout.size));
    }
    this.#declareFrom(start);
  }

  #declareFrom(start: number): void {
    const [first, last] = [start / REGISTER, this.#size / REGISTER - 1];
    if (last >= first) this.declarations.push({ file: 'CONST', first, last, span: this.#module.span });
  }

  #claim(size: number): number {
    // A unit with few swizzles can read a pair only from the start of a register.
    const mayShare = size === LANE || !this.#unit.pairing?.swizzles;
    let offset: number | undefined;
    for (let room = size; mayShare && room < REGISTER; room += LANE) offset ??= this.#gaps.get(room)?.pop();
    offset ??= this.#size;
    const end = roundUp(offset + size, REGISTER);
    const gaps = this.#gaps.get(end - offset - size) ?? [];
    gaps.push(offset + size);
    this.#gaps.set(end - offset - size, gaps);
    this.#size = Math.max(this.#size, end);
    return offset;
  }

  /** A stage's constant registers are one buffer, under the stage's name. */
  #describeValues(variables: readonly Variable[]): void {
    const { buffers } = this.#compilation.reflection;
    const { stage } = this.#module;
    const { scalars } = machineFor(this.#module, this.#compilation);
    const own = buffers.push({ kind: 'uniform', name: stage, size: this.#size, stages: [stage] }) - 1;
    /** A kept register outside the stage's own buffer. */
    const apart = (suffix: string, offset: number): number => {
      const name = `${stage} ${suffix}`;
      let buffer = buffers.findIndex((other) => other.name === name);
      if (buffer < 0) buffer = buffers.push({ kind: 'uniform', name, size: 0, stages: [stage] }) - 1;
      buffers[buffer].size = Math.max(buffers[buffer].size, offset + REGISTER);
      return buffer;
    };
    for (const variable of variables) {
      const { layout } = wholeOf(variable);
      const kept = this.#kept(variable);
      for (const { leaf, info } of this.#resource(variable).values) {
        const isBound = kept && this.#unit.syntax === 'arb';
        const parameter = isBound ? keptParameter(leaf.name) : undefined;
        const offset = isBound ? parameter?.offset : this.#offset(variable, partAtPath(variable, leaf.path));
        if (offset === undefined || Number.isNaN(offset)) continue;
        const suffix = kept?.buffer ? `CONST[${kept.buffer}]` : parameter?.isLocal === false && 'program.env';
        const buffer = suffix ? apart(suffix, offset) : own;
        const asFloat = isDiscrete(leaf.type) && !scalars.includes('uint');
        const promoted = isSmallType(leaf.type);
        info.places = [
          ...(info.places ?? []),
          { ...placeOf(layout, leaf.path, buffer), offset, ...(asFloat && { asFloat }), ...(promoted && { promoted }) },
        ];
      }
    }
  }

  /** A sampler keeps the unit that its source names. Any other takes the first that no sampler of the program has. */
  #bindSamplers(variable: Variable, reads: Reads | undefined): void {
    const { reflection, report, profile } = this.#compilation;
    const { units, resources } = this.#shared;
    const limit = portLimit('samplers', this.#module, this.#compilation);
    const { span, qualifiers } = variable;
    for (const [position, { leaf, info }] of this.#resource(variable).samplers.entries()) {
      const { offset } = partAtPath(variable, leaf.path);
      if (!reads?.pieces.has(offset)) continue;
      const kept = this.#kept(variable);
      let unit =
        units.get(info) ?? (kept ? kept.index + position : qualifiers.binding === undefined ? undefined : info.unit);
      if (unit === undefined) {
        const bound = [...resources].flatMap(([other, { samplers }]) =>
          other.qualifiers.binding === undefined ? [] : samplers,
        );
        const taken = [...units.values(), ...bound.map((sampler) => sampler.info.unit)];
        unit = reflection.samplers.findIndex((_, candidate) => !taken.includes(candidate));
      }
      if (unit >= limit) {
        report.fail(span, `${profile.name} has ${limit} samplers, and '${info.name}' needs unit ${unit}; use fewer`);
      }
      units.set(info, unit);
      this.#places.get(variable)?.set(offset, unit);
      const type = leaf.path.reduce(memberType, variable.type) as TextureType;
      const isTgsi = this.#unit.syntax === 'tgsi';
      const emittedName = `${this.#unit.syntax === 'arb' ? 'texture' : 'SAMP'}[${unit}]`;
      Object.assign(info, { unit, emittedName, emittedType: type.name });
      if (this.declarations.some(({ file, first }) => file === 'SAMP' && first === unit)) continue;
      const words = [textureTarget(type), VIEW_TYPES[type.scalar]];
      this.declarations.push({ file: 'SAMP', first: unit, last: unit, span });
      if (isTgsi) this.declarations.push({ file: 'SVIEW', first: unit, last: unit, words, span });
    }
  }
}
