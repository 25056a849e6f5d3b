// Takes away reference parameters, for a target that can pass only values. One that refers to a global is replaced by
// that global, in a copy of the procedure. One that refers to a local becomes `inout`, or `in` if nothing writes
// through it: the callee has no other name for that local, so it cannot tell that it works on a copy.

import { findAccesses } from '../ir/accesses.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module, Node, Procedure } from '../ir/module.ts';
import type { Variable } from '../ir/variable.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { Specialiser } from './specialise.ts';

class ReferenceRemover extends Specialiser {
  /** Holds every reference parameter that is written through. */
  readonly #written: ReadonlySet<Variable>;

  constructor({ procedures }: Module, report: Report) {
    super(report);
    const accesses = findAccesses(procedures);
    this.#written = new Set(
      procedures.flatMap((procedure) =>
        procedure.parameters.filter((parameter) => accesses.get(procedure)?.written.has(parameter)),
      ),
    );
  }

  protected override removes({ refersTo }: Variable): boolean {
    return refersTo !== undefined && refersTo.storage !== 'local';
  }

  protected override local(original: Variable): Variable {
    const direction = this.#written.has(original) ? 'inout' : 'in';
    return super.local(original, original.refersTo && { refersTo: undefined, direction });
  }

  protected override call(callee: Procedure, args: readonly Node[]): Node {
    const { b } = this;
    const handedBack: [part: Node, copy: Node][] = [];
    const passed = args.map((argument, index) => {
      const parameter = callee.parameters[index];
      if (parameter.refersTo?.storage !== 'local') return argument;
      if (!this.#written.has(parameter)) return b.load(argument);
      if (argument.kind === 'variable') return argument;
      // An `inout` argument must be a whole variable.
      const copy = b.temporary(parameter.name, b.load(argument));
      handedBack.push([argument, copy]);
      return copy;
    });
    const result = super.call(callee, passed);
    for (const [part, copy] of handedBack) b.store(part, b.load(copy));
    return result;
  }
}

const takesReferences = ({ parameters }: Procedure): boolean => parameters.some(({ refersTo }) => refersTo);

export const removeReferenceParameters: Pass = /* @__PURE__ */ stagePass(
  'remove-reference-parameters',
  (module, { report }) =>
    module.procedures.some(takesReferences) ? new ReferenceRemover(module, report).module(module) : module,
);
