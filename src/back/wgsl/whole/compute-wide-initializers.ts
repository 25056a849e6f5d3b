// WebGPU evaluates overrides when it makes a pipeline, with the device's own types and without calls. A first value that
// needs an emulated type and depends on an override is computed as each entry point starts instead, in a private variable.

import { Copier } from '../../../ir/copy.ts';
import type { Module, Procedure } from '../../../ir/module.ts';
import { type Formula, isOverride, nodesOfFormula, overridesIn } from '../../../ir/overrides.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { derive, type Variable } from '../../../ir/variable.ts';
import type { Capabilities } from '../../../lower/capabilities.ts';
import { planOf } from '../../../lower/plan.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { refuseOpenOverrides } from '../../../transform/fold-overrides.ts';
import { reachedFrom } from '../../../transform/slice-entry-point.ts';
import { holdsWide } from './wide-types.ts';

/** Each comes after those that it needs. */
function findComputed({ variables }: Module, capabilities: Capabilities): Set<Variable> {
  const computed = new Set<Variable>();
  for (const variable of variables) {
    const { formula } = variable;
    if (!formula) continue;
    const isEmulated = nodesOfFormula(formula).some((node) =>
      [node, ...node.args].some(({ type }) => !capabilities.hasType(type)),
    );
    if (isEmulated || overridesIn(formula).some((override) => computed.has(override))) computed.add(variable);
  }
  return computed;
}

class InitializerMover extends Copier {
  readonly #module: Module;
  readonly #computed: readonly Variable[];

  constructor(module: Module, computed: ReadonlySet<Variable>) {
    super();
    this.#module = module;
    this.#computed = [...computed];
    for (const variable of computed)
      this.variables.set(variable, derive(variable, { storage: 'private', formula: undefined, qualifiers: {} }));
  }

  /** An entry point computes only what it needs, since a pipeline must set every override that it names. */
  protected override body(original: Procedure): void {
    const { b } = this;
    if (this.#module.entries.includes(original)) {
      const needed = new Set(summaryOf({ procedures: reachedFrom([original], this.#module) }).globals.keys());
      for (const { formula } of needed)
        for (const override of formula ? overridesIn(formula) : []) needed.add(override);
      for (const variable of this.#computed.filter((each) => needed.has(each))) {
        const formula = variable.formula as Formula;
        this.nodes(nodesOfFormula(formula));
        b.store(b.reference(this.variables.get(variable) as Variable), this.value(formula));
      }
    }
    super.body(original);
  }
}

function refuseComputedSizes(module: Module, computed: ReadonlySet<Variable>, { report }: Compilation): void {
  const sizes = [
    ...module.variables.map(({ type }) => type.kind === 'array' && type.lengthOverride),
    ...(module.entryPoints ?? []).flatMap(({ workgroupSize = [] }) => [...workgroupSize]),
  ];
  const size = [...computed].find((variable) => sizes.includes(variable));
  if (size)
    report.fail(size.span, 'WebGPU cannot compute a size with emulated types; use 32-bit ones, or set `overrides`');
}

export function computeWideInitializers(module: Module, compilation: Compilation): Module {
  const { report, options } = compilation;
  const warn = ({ name, span }: Variable): void =>
    report.warn(
      span,
      `WebGPU cannot compute with the types that '${name}' needs, so a pipeline cannot set it; set it in \`overrides\``,
    );
  for (const fixed of module.fixedOverrides ?? []) {
    const given = options.overrides?.[fixed.name] ?? options.overrides?.[fixed.qualifiers.id ?? ''];
    if (given === undefined) warn(fixed);
  }
  if (!module.variables.some((variable) => variable.formula || isOverride(variable))) return module;
  refuseOpenOverrides(
    module.variables.filter((variable) => isOverride(variable) && holdsWide(variable.type) && !variable.formula),
    report,
  );
  const computed = findComputed(module, planOf(module, compilation).capabilities);
  if (!computed.size) return module;
  refuseComputedSizes(module, computed, compilation);
  const overrides = [...computed].filter((variable) => isOverride(variable) && !variable.synthetic);
  overrides.forEach(warn);
  const fixedOverrides = [...(module.fixedOverrides ?? []), ...overrides];
  return { ...new InitializerMover(module, computed).module(module), fixedOverrides };
}
