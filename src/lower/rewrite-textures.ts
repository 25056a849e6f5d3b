// Applies the texture rules to every lookup, and changes the types of the samplers to match.

import { unitOf } from '../interface/describe-resources.ts';
import { constantPath, type Leaf, leavesOf } from '../ir/leaves.ts';
import { type Module, type Node, type NodeOf, rootVariable, textureOperands } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import type { Type } from '../ir/types.ts';
import { contains, intType, isTexture, type NumericType, numericType, type TextureType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { sourceOf } from '../ir/variable.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { Retyper, Retyping } from '../transform/retype.ts';
import { bindSamplers } from './textures/bind-samplers.ts';
import {
  isOrdinaryLookup,
  isOrdinaryTexture,
  type Rewriting,
  type TextureLookup,
  type TextureRule,
  type TextureSetting,
  textureRules,
} from './textures/rules.ts';
import { nameSizeUniforms } from './textures/size-uniforms.ts';

const lookupOf = (node: NodeOf<'texture'>, args: readonly Node[]): TextureLookup =>
  Object.assign(textureOperands(node, args), {
    action: node.data.action,
    texture: node.args[0].type as TextureType,
    result: node.type as NumericType,
  });

const applies = (rule: TextureRule, lookup: TextureLookup, setting: TextureSetting): boolean =>
  Boolean(rule.applies?.(lookup, setting) ?? rule.retypes?.(lookup.texture, setting));

const samplersIn = (variable: Variable): Leaf[] =>
  variable.storage === 'uniform' ? leavesOf(variable).filter(({ type }) => type.kind === 'sampler') : [];

/** The name and the initial unit of the sampler behind a reference, if the shader's text alone decides it. */
function identify(reference: Node): { name: string; unit: number } | undefined {
  const variable = sourceOf(rootVariable(reference));
  const path = constantPath(reference)?.join();
  const samplers = samplersIn(variable);
  const position = samplers.findIndex((leaf) => leaf.path.join() === path);
  return position < 0 ? undefined : { name: samplers[position].name, unit: unitOf(variable, position) };
}

function settingFor(module: Module, compilation: Compilation): TextureSetting {
  const { options, report } = compilation;
  const { features } = machineFor(module, compilation);
  const { s = [], t = [], r = [] } = options.clampCoords ?? {};
  return {
    options,
    lacks: (feature) => !features.includes(feature),
    clamps({ sampler }) {
      if (s.length + t.length + r.length === 0) return [];
      const { name, span } = rootVariable(sampler);
      const { unit } =
        identify(sampler) ?? report.fail(span, `clampCoords must know the unit of '${name}'; index it with constants`);
      return [s, t, r].map((units) => units.includes(unit));
    },
  };
}

class LookupRewriter extends Retyper {
  readonly #setting: TextureSetting;
  readonly #compilation: Compilation;
  /** The uniforms that the rules add, by name. */
  readonly #added = new Map<string, Variable>();
  /** Every stage, since the names of those uniforms must differ across the program. */
  readonly #program: readonly Module[];
  #sizeUniforms: Map<string, string> | undefined;

  constructor(program: readonly Module[], retyping: Retyping, setting: TextureSetting, compilation: Compilation) {
    super(retyping);
    this.#program = program;
    this.#setting = setting;
    this.#compilation = compilation;
  }

  override module(module: Module): Module {
    const copy = super.module(module);
    return { ...copy, variables: [...copy.variables, ...this.#added.values()] };
  }

  protected override node(node: Node): Node | undefined {
    return node.kind === 'texture' ? this.#emit(lookupOf(node, this.values(node.args)), 0) : super.node(node);
  }

  #emit(lookup: TextureLookup, firstRow: number): Node {
    const { b } = this;
    const { report, profile } = this.#compilation;
    const row = textureRules.findIndex((rule, index) => index >= firstRow && applies(rule, lookup, this.#setting));
    if (row < 0) {
      const { action, texture: _, result, ...operands } = lookup;
      return b.texture(action, result, operands);
    }
    const rewriting: Rewriting = {
      ...this.#setting,
      b,
      next: (rewritten) => this.#emit(rewritten, row + 1),
      size: (subject) => this.#size(subject),
      warn: (message) => report.warn(rootVariable(lookup.sampler).span, `${profile.name} ${message}`),
    };
    return textureRules[row].rewrite(lookup, rewriting);
  }

  #size({ sampler }: TextureLookup): Node {
    const { b } = this;
    const { report, profile } = this.#compilation;
    const { arrayed, dimension } = sampler.type as TextureType;
    if (!this.#setting.lacks('textureSize')) {
      const lod = dimension === '2DRect' ? undefined : b.zero(intType);
      return b.toFloat(b.swizzle(b.texture('size', numericType('int', arrayed ? 3 : 2), { sampler, lod }), [0, 1]));
    }
    const cause = `${profile.name} cannot ask for a texture's size`;
    const { name } =
      identify(sampler) ?? report.fail(b.span, `${cause}, so it must know the sampler; index it with constants`);
    this.#sizeUniforms ??= nameSizeUniforms(
      this.#program.flatMap(({ variables }) => variables.map(sourceOf).flatMap(samplersIn)).map((leaf) => leaf.name),
    );
    const size: Variable = this.#added.get(name) ?? {
      name: this.#sizeUniforms.get(name) as string,
      type: numericType('float', 2),
      storage: 'uniform',
      qualifiers: {},
      span: rootVariable(sampler).span,
      synthetic: true,
    };
    this.#added.set(name, size);
    report.warn(
      rootVariable(sampler).span,
      `${cause}; set the uniform '${size.name}' to the width and height of '${name}'`,
    );
    return b.load(b.reference(size));
  }
}

function retypingFor(setting: TextureSetting): Retyping {
  return new Retyping({
    type: (type) =>
      type.kind === 'sampler'
        ? textureRules.reduce((texture, rule) => rule.retypes?.(texture, setting) || texture, type)
        : type,
  });
}

const isUnusualSampler = (type: Type): boolean => type.kind === 'sampler' && !isOrdinaryTexture(type);

const holdsUnusualSampler = ({ type }: Variable): boolean => contains(type, isUnusualSampler);

/** Some rules must know which sampler a lookup reads, which a parameter would hide. */
const needsIdentity = (module: Module, compilation: Compilation): boolean =>
  compilation.options.clampCoords !== undefined || !machineFor(module, compilation).features.includes('textureSize');

/** A sampler comes from a global, or in a library from a parameter. */
const mayNeedRules = (module: Module, compilation: Compilation): boolean =>
  needsIdentity(module, compilation) ||
  !summaryOf(module).lookups.every(isOrdinaryLookup) ||
  module.variables.some(holdsUnusualSampler) ||
  module.entries.some(({ parameters }) => parameters.some(holdsUnusualSampler));

export function rewriteTextures(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  if (!modules.some((module) => mayNeedRules(module, compilation))) return modules;
  // The last stage decides the samplers' types, since the stages may share them.
  const retyping = retypingFor(settingFor(modules[modules.length - 1], compilation));
  return modules.map((linked) => {
    const setting = settingFor(linked, compilation);
    const passesSamplers = linked.procedures.some(({ parameters }) =>
      parameters.some(({ type }) => contains(type, isTexture)),
    );
    const module = passesSamplers && needsIdentity(linked, compilation) ? bindSamplers(linked) : linked;
    const needsRule = (node: NodeOf<'texture'>): boolean => {
      const lookup = lookupOf(node, node.args);
      return textureRules.some((rule) => applies(rule, lookup, setting));
    };
    // Only a global or a parameter can hold a sampler.
    const isNeeded = retyping.affectsInterface(module) || summaryOf(module).lookups.some(needsRule);
    return isNeeded ? new LookupRewriter(modules, retyping, setting, compilation).module(module) : module;
  });
}
