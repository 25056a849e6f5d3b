// Replaces separate textures and samplers with combined samplers, for a target that has only those. Each pair that a
// lookup names becomes one uniform of the whole program, on a texture unit of its own. So does a texture that is used
// with no sampler. Where an array of textures or of samplers is indexed at run time, that uniform is an array too.

import type { SamplerInfo } from '../api/reflection.ts';
import type { Report } from '../ir/diagnostics.ts';
import { leavesOf } from '../ir/leaves.ts';
import { limits } from '../ir/limits.ts';
import { type Constant, type Module, type Node, type NodeOf, rootVariable, textureOperands } from '../ir/module.ts';
import { stepsOf } from '../ir/queries.ts';
import {
  arrayType,
  contains,
  isSeparate,
  memberCount,
  separateComparisonSamplerType,
  type TextureType,
  type Type,
  textureType,
} from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { type Pass, programPass } from '../pipeline/pass.ts';
import { samplerOrigins } from './sampler-origins.ts';
import { Specialiser } from './specialise.ts';

const isOpen = (step: Node): boolean => step.args[1].kind !== 'constant';

const constantIndexOf = (step: Node): number => Number((step.args[1] as Constant).data[0]);

/** The steps of these references whose index is known only at run time. Each is a dimension of the combined sampler. */
const openSteps = (references: readonly Node[]): Node[] => references.flatMap(stepsOf).filter(isOpen);

/** Such as `maps[2]`. The run-time indices take their values from the start of `chosen`, and are left blank if it is empty. */
function nameOf(reference: Node, chosen: number[] = []): string {
  const indices = stepsOf(reference).map((step) => (isOpen(step) ? (chosen.shift() ?? '') : constantIndexOf(step)));
  return rootVariable(reference).name + indices.map((index) => `[${index}]`).join('');
}

/** The combined samplers of one program. */
class Pairs {
  readonly #compilation: Compilation;
  readonly #combined = new Map<string, Variable>();
  readonly #takenNames = new Set<string>();
  /** Above every unit that is in use. */
  #nextUnit = 0;

  constructor(modules: readonly Module[], compilation: Compilation) {
    this.#compilation = compilation;
    for (const variable of modules.flatMap(({ variables }) => variables)) {
      const { name, type, block, qualifiers } = variable;
      if (isSeparate(type)) continue;
      this.#takenNames.add(name);
      if (block && type.kind === 'struct') for (const field of type.fields) this.#takenNames.add(field.name);
      if (!contains(type, ({ kind }) => kind === 'sampler')) continue;
      this.#nextUnit = Math.max(this.#nextUnit, (qualifiers.binding ?? 0) + leavesOf(variable).length);
    }
  }

  /** Takes the references to a texture and, if the lookup has one, to its sampler. */
  combine(pair: readonly Node[], shadow: boolean): Variable {
    const key = `${pair.map((reference) => nameOf(reference))} ${shadow}`;
    const combined = this.#combined.get(key) ?? this.#declare(pair, shadow);
    this.#combined.set(key, combined);
    return combined;
  }

  #declare(pair: readonly Node[], shadow: boolean): Variable {
    const { qualifiers, span } = rootVariable(pair[0]);
    const lengths = openSteps(pair).map(({ args: [array] }) => memberCount(array.type));
    const count = lengths.reduce((product, length) => product * length, 1);
    if (count === 0 || this.#nextUnit + count > limits.interfaceLeaves) {
      const cause = `the target needs a sampler for each pair that '${pair.map((each) => nameOf(each)).join("' and '")}' could be`;
      const excess = count ? `that passes the limit of ${limits.interfaceLeaves}` : 'an array has no length';
      this.#compilation.report.fail(span, `${cause}, and ${excess}; use short arrays, or constant indices`);
    }
    const element = textureType({ ...(pair[0].type as TextureType), kind: 'sampler', shadow });
    const combined: Variable = {
      name: this.#freeName(pair),
      type: lengths.reduceRight<Type>((inner, length) => arrayType(inner, length), element),
      storage: 'uniform',
      qualifiers: { precision: qualifiers.precision, binding: this.#nextUnit },
      span,
    };
    this.#nextUnit += count;
    const origins = samplerOrigins(this.#compilation);
    for (const { name, path } of leavesOf(combined)) origins.set(name, this.#describe(pair, [...path]));
    return combined;
  }

  #freeName(pair: readonly Node[]): string {
    const constantsOf = (reference: Node): number[] =>
      stepsOf(reference).flatMap((step) => (isOpen(step) ? [] : constantIndexOf(step)));
    const wanted = pair.flatMap((reference) => [rootVariable(reference).name, ...constantsOf(reference)]).join('_');
    let name = wanted;
    for (let suffix = 2; this.#takenNames.has(name); suffix++) name = `${wanted}_${suffix}`;
    this.#takenNames.add(name);
    return name;
  }

  #describe([texture, sampler]: readonly Node[], chosen: number[]): Partial<SamplerInfo> {
    const info: Partial<SamplerInfo> = { textureName: nameOf(texture, chosen) };
    if (sampler) info.samplerName = nameOf(sampler, chosen);
    // WGSL output binds each combined sampler anew, and the host needs those places rather than the source's.
    if (this.#compilation.profile.output === 'wgsl') return info;
    const { set: group = 0, binding: textureBinding } = rootVariable(texture).qualifiers;
    if (textureBinding !== undefined) Object.assign(info, { group, textureBinding });
    const { set: samplerGroup = 0, binding: samplerBinding } = sampler ? rootVariable(sampler).qualifiers : {};
    if (samplerBinding !== undefined)
      Object.assign(info, { samplerBinding }, samplerGroup !== group && { samplerGroup });
    return info;
  }
}

class Combiner extends Specialiser {
  readonly #pairs: Pairs;
  readonly #used = new Set<Variable>();

  constructor(pairs: Pairs, report: Report) {
    super(report);
    this.#pairs = pairs;
  }

  protected override removes({ type }: Variable): boolean {
    return isSeparate(type);
  }

  override module(module: Module): Module {
    const copy = super.module(module);
    return { ...copy, variables: [...copy.variables.filter(({ type }) => !isSeparate(type)), ...this.#used] };
  }

  protected override node(node: Node): Node | undefined {
    return node.kind === 'texture' && isSeparate(node.args[0].type) ? this.#lookUp(node) : super.node(node);
  }

  #lookUp(node: NodeOf<'texture'>): Node {
    const { b } = this;
    const { action } = node.data;
    const { separateTexture, separateSampler, ...operands } = textureOperands(node, this.values(node.args));
    const pair = [separateTexture, separateSampler].filter((reference) => reference !== undefined);
    // Asking for the level compares nothing, but can share the combined sampler of the lookups that do.
    const shadow =
      action === 'queryLod'
        ? separateSampler?.type === separateComparisonSamplerType
        : operands.shadowReference !== undefined;
    const combined = this.#pairs.combine(pair, shadow);
    this.#used.add(combined);
    const sampler = openSteps(pair).reduce((base, step) => b.access(base, step.args[1]), b.reference(combined));
    return b.texture(action, node.type, { ...operands, sampler });
  }
}

const areSeparate = (variables: readonly Variable[]): boolean => variables.some(({ type }) => isSeparate(type));

const hasSeparates = ({ variables, procedures }: Module): boolean =>
  areSeparate(variables) || procedures.some(({ parameters }) => areSeparate(parameters));

export const combineSamplers: Pass = /* @__PURE__ */ programPass('combine-samplers', (modules, compilation) => {
  if (!modules.some(hasSeparates)) return modules;
  const pairs = new Pairs(modules, compilation);
  return modules.map((module) =>
    hasSeparates(module) ? new Combiner(pairs, compilation.report).module(module) : module,
  );
});
