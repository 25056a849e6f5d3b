// Takes away parameters that are given a global variable, or a part of one. The procedure gets a copy for each variable
// and path that it is called with, and that copy names the variable outright. The indices along the path are passed as
// values, so that `f(a[0])` and `f(a[i])` share a copy.

import { Copier } from '../ir/copy.ts';
import type { Report } from '../ir/diagnostics.ts';
import { limits } from '../ir/limits.ts';
import { type Module, type Node, type Procedure, rootVariable } from '../ir/module.ts';
import { stepsOf } from '../ir/queries.ts';
import { contains, elementType, isTexture } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

/** What one parameter stands for in a copy. Each step is a constant index, or the parameter that brings the index. */
interface Substitute {
  readonly parameter: Variable;
  readonly root: Variable;
  readonly steps: readonly (number | Variable)[];
}

/** A field needs a constant. So does a choice among textures or blocks on most targets, so one that is constant stays so. */
function staysConstant(step: Node): boolean {
  const [base, index] = step.args;
  if (index.kind !== 'constant') return false;
  const { block, type } = rootVariable(step);
  const picksBlock = block !== undefined && elementType(step.type) === elementType(type);
  return base.type.kind === 'struct' || picksBlock || contains(step.type, isTexture);
}

export abstract class Specialiser extends Copier {
  readonly #report: Report;
  /** For each procedure, its copies by the variables and paths that they were made for. */
  readonly #copies = new Map<Procedure, Map<string, Procedure>>();
  readonly #substitutes = new Map<Procedure, readonly Substitute[]>();
  /** The reference that each removed parameter is, in the copy that is being made. */
  readonly #references = new Map<Variable, Node>();
  #furtherCopies = 0;

  constructor(report: Report) {
    super();
    this.#report = report;
  }

  /** Whether to take this parameter away. */
  protected abstract removes(parameter: Variable): boolean;

  override module(module: Module): Module {
    for (const { name, parameters } of module.entries) {
      const open = parameters.find((parameter) => this.removes(parameter));
      if (!open) continue;
      const cause = `the target must know which variable '${open.name}' stands for, so '${name}' cannot be exported`;
      this.#report.fail(open.span, `${cause}; export a function that calls it`);
    }
    return super.module(module);
  }

  override value(node: Node): Node {
    return (node.kind === 'variable' && this.#references.get(node.data)) || super.value(node);
  }

  protected override node(node: Node): Node | undefined {
    return node.kind === 'call' ? this.call(node.data, this.values(node.args)) : super.node(node);
  }

  protected override body(original: Procedure): void {
    const { b } = this;
    const indexOf = (step: number | Variable): number | Node =>
      typeof step === 'number' ? step : b.load(b.reference(this.variables.get(step) as Variable));
    for (const { parameter, root, steps } of this.#substitutes.get(original) ?? []) {
      const reference = steps.reduce<Node>((base, step) => b.access(base, indexOf(step)), b.reference(root));
      this.#references.set(parameter, reference);
    }
    super.body(original);
  }

  /** Takes a procedure of the original, and arguments of the copy. */
  protected call(callee: Procedure, args: readonly Node[]): Node {
    const parameters: Variable[] = [];
    const passed: Node[] = [];
    const substitutes: Substitute[] = [];
    const pass = (parameter: Variable, argument: Node): Variable => {
      parameters.push(parameter);
      passed.push(argument);
      return parameter;
    };
    callee.parameters.forEach((parameter, place) => {
      if (!this.removes(parameter)) {
        pass(parameter, args[place]);
        return;
      }
      const steps = stepsOf(args[place]).map((step) => {
        const index = step.args[1];
        if (index.kind === 'constant' && staysConstant(step)) return Number(index.data[0]);
        const { name, span } = parameter;
        const { type } = index;
        return pass(
          { name: `${name}Index`, type, storage: 'parameter', direction: 'in', qualifiers: {}, span, synthetic: true },
          index,
        );
      });
      substitutes.push({ parameter, root: rootVariable(args[place]), steps });
    });
    return this.b.call(
      substitutes.length ? this.#copyFor(callee, parameters, substitutes) : this.procedure(callee),
      passed,
    );
  }

  #copyFor(callee: Procedure, parameters: Variable[], substitutes: readonly Substitute[]): Procedure {
    const { b } = this;
    // The Builder has one reference for each variable, so its id tells variables of one name apart.
    const pathOf = ({ root, steps }: Substitute): string =>
      [b.reference(root).id, ...steps.map((step) => (typeof step === 'number' ? step : step.type.name))].join('.');
    const key = substitutes.map(pathOf).join();
    const copies = this.#copies.get(callee) ?? new Map<string, Procedure>();
    const known = copies.get(key);
    if (known) return known;
    if (copies.size > 0 && ++this.#furtherCopies > limits.specialisedCopies) {
      const cause = `the target needs a copy of '${callee.name}' for each variable that it is given`;
      const excess = `such copies pass the limit of ${limits.specialisedCopies}`;
      this.#report.fail(b.span, `${cause}, and ${excess}; pass values, or elements of one array`);
    }
    const template = {
      ...callee,
      name: [callee.name, ...substitutes.map(({ root }) => root.name)].join('_'),
      parameters,
    };
    this.#substitutes.set(template, substitutes);
    const copy = this.procedure(template);
    this.#copies.set(callee, copies.set(key, copy));
    return copy;
  }
}
