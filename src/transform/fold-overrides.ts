// Replaces overrides with constants: those that the option `overrides` sets, and those that must take their defaults
// because the target cannot leave them to the pipeline. The others stay, with what is known folded into their formulas.

import type { Options } from '../api/options.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Constant, EntryPoint, Module, Node } from '../ir/module.ts';
import { fit } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { type Formula, isOverride, nodesOfFormula, overridesIn } from '../ir/overrides.ts';
import { bitsOf, isInteger, isReal, isSigned } from '../ir/scalars.ts';
import { arrayType, type NumericType, type Type } from '../ir/types.ts';
import { derive, type Variable } from '../ir/variable.ts';
import { nearest } from '../support/nearest.ts';
import { Retyper, Retyping } from './retype.ts';

type Given = NonNullable<Options['overrides']>;

const keysOf = ({ name, qualifiers: { id }, synthetic }: Variable): string[] =>
  synthetic ? [] : id === undefined ? [name] : [name, `${id}`];

export const keyIn = (given: Given, override: Variable): string | undefined =>
  keysOf(override).find((key) => Object.hasOwn(given, key) && given[key] !== undefined);

/** As WebGPU converts a pipeline constant: an integer drops its fraction, and what is out of range is refused. */
export function convertValue(value: Given[string], { scalar }: NumericType): Given[string] | undefined {
  if (typeof value === 'number' ? !Number.isFinite(value) : typeof value !== 'bigint' && typeof value !== 'boolean')
    return undefined;
  if (scalar === 'bool') return Boolean(value);
  if (isReal(scalar)) return Number.isFinite(fit[scalar](Number(value))) ? Number(value) : undefined;
  const whole = BigInt(typeof value === 'number' ? Math.trunc(value) : value);
  return (isSigned(scalar) ? BigInt.asIntN : BigInt.asUintN)(bitsOf(scalar), whole) === whole ? whole : undefined;
}

function dividesByZero({ kind, data }: Node, divisor: Node | undefined): boolean {
  if (kind !== 'operation' || !isInteger(data.scalar) || divisor?.kind !== 'constant') return false;
  const { name } = data.operation.variantOf ?? data.operation;
  return (name === op.divide.name || name === op.remainder.name) && divisor.data.some((lane) => Number(lane) === 0);
}

class OverrideFolder extends Retyper {
  /** The overrides that have become constants, each with its value as its initializer. */
  readonly #fixed = new Map<Variable, Variable>();
  readonly #report: Report;

  constructor(report: Report) {
    super(new Retyping({ type: (type) => this.#withLength(type) }));
    this.#report = report;
  }

  fold(module: Module, given: Given, takesDefault: (override: Variable) => boolean): Module {
    for (const override of module.variables.filter(isOverride)) {
      const key = keyIn(given, override);
      const settled = key === undefined ? this.#withFormula(override) : this.#withValue(override, given[key]);
      const isFixed = key !== undefined || override.synthetic || takesDefault(override);
      (isFixed && settled.initializer ? this.#fixed : this.variables).set(override, settled);
    }
    // Every procedure stays, since a library may export any.
    const variables = module.variables.filter((variable) => !this.#fixed.has(variable));
    const copy = this.module({ ...module, variables, entries: module.procedures });
    return {
      ...copy,
      entries: module.entries.map((entry) => this.procedure(entry)),
      entryPoints: module.entryPoints?.map((entryPoint) => this.#withSize(entryPoint)),
      fixedOverrides: [...(module.fixedOverrides ?? []), ...this.#fixed.values()].filter(({ synthetic }) => !synthetic),
    };
  }

  override global(variable: Variable): Variable {
    return this.variables.get(variable) ?? this.#withFormula(super.global(variable));
  }

  protected override node(node: Node): Node | undefined {
    const { 0: first } = node.args;
    const fixed = node.kind === 'load' && first.kind === 'variable' ? this.#fixed.get(first.data) : undefined;
    return fixed ? this.b.adopt(fixed.initializer as Constant) : super.node(node);
  }

  #withValue(override: Variable, value: Given[string]): Variable {
    const type = override.type as NumericType;
    const lane =
      convertValue(value, type) ??
      this.#report.fail(
        override.span,
        `\`overrides\` sets '${override.name}' to ${String(value)}, which its type cannot hold; give a number in its range`,
      );
    return derive(override, { initializer: this.b.literal(type, lane), formula: undefined });
  }

  #withFormula(variable: Variable): Variable {
    if (!variable.formula) return variable;
    const nodes = nodesOfFormula(variable.formula);
    this.b.body(() => this.nodes(nodes));
    const value: Formula = this.value(variable.formula);
    if (value.kind !== 'constant') return derive(variable, { formula: value });
    // A division by zero is no fault beside `&&` or `||`, which may guard it.
    const isGuarded = nodes.some(({ kind, data }) => kind === 'operation' && data.scalar === 'bool');
    const fault = !isGuarded && nodes.find((node) => dividesByZero(node, node.args[1] && this.value(node.args[1])));
    if (fault) this.#report.fail(fault.span, 'with these values of the overrides, this divides by zero; set others');
    if (!value.data.every((lane) => Number.isFinite(Number(lane))))
      this.#report.fail(variable.span, 'with these values of the overrides, this is no finite number; set others');
    return derive(variable, { initializer: value, formula: undefined });
  }

  /** The number that a length or a size has become, or else the override that now gives it. */
  #count(override: Variable, what: string): number | Variable {
    const value = this.#fixed.get(override)?.initializer;
    if (!value) return this.variables.get(override) ?? override;
    const count = Number(value.data[0]);
    const cause = `with these values of the overrides, this makes ${what} ${count}`;
    return count > 0 ? count : this.#report.fail(override.span, `${cause}; it must be at least 1`);
  }

  #withLength(type: Type): Type {
    if (type.kind !== 'array' || !type.lengthOverride) return type;
    return arrayType(type.element, this.#count(type.lengthOverride, "an array's length"));
  }

  #withSize(entryPoint: EntryPoint): EntryPoint {
    if (!entryPoint.workgroupSize) return entryPoint;
    const [x, y, z] = entryPoint.workgroupSize.map((size) =>
      typeof size === 'number' ? size : this.#count(size, "a workgroup's size"),
    );
    return { ...entryPoint, workgroupSize: [x, y, z] };
  }
}

/** One set of options may serve many shaders, as in a bundler, so a key that matches nothing is only a warning. */
export function warnOfUnknownKeys(modules: readonly Module[], given: Given, report: Report): void {
  const known = modules.flatMap(({ variables, fixedOverrides = [] }) =>
    [...variables.filter(isOverride), ...fixedOverrides].flatMap(keysOf),
  );
  for (const key of Object.keys(given)) {
    if (known.includes(key)) continue;
    const help = known.length ? `did you mean '${nearest(key, known)}'?` : 'leave it out';
    report.warn(modules[0].span, `\`overrides\` sets '${key}', and there is no such override; ${help}`);
  }
}

/** An override with no value stays in any case, and `refuseOpenOverrides` reports it if it is needed. */
export function foldOverrides(
  modules: readonly Module[],
  { overrides: given }: Partial<Options>,
  report: Report,
  takesDefault: (override: Variable) => boolean = () => true,
): Module[] {
  if (given) warnOfUnknownKeys(modules, given, report);
  const folds = (variable: Variable): boolean =>
    isOverride(variable) && (takesDefault(variable) || (given !== undefined && keyIn(given, variable) !== undefined));
  return modules.map((module) =>
    module.variables.some(folds) ? new OverrideFolder(report).fold(module, given ?? {}, takesDefault) : module,
  );
}

/** Takes the globals that a program needs, after `foldOverrides`, and refuses any that still waits for a value. */
export function refuseOpenOverrides(needed: readonly Variable[], report: Report): void {
  for (const variable of needed) {
    const { name, span, type, formula } = variable;
    if (formula) refuseOpenOverrides(overridesIn(formula), report);
    else if (type.kind === 'array' && type.lengthOverride) refuseOpenOverrides([type.lengthOverride], report);
    else if (isOverride(variable) && !variable.initializer)
      report.fail(span, `'${name}' has no default, and the target needs its value now; set it in \`overrides\``);
  }
}
