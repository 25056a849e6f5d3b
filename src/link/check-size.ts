// Refuses a stage whose text is short but whose meaning is too large for a host or a driver to take.

import type { Report } from '../ir/diagnostics.ts';
import { describe } from '../ir/leaves.ts';
import { limits } from '../ir/limits.ts';
import { type Module, type Procedure, walk } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { type Type, vectorCount } from '../ir/types.ts';
import type { Storage, Variable } from '../ir/variable.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';

const INTERFACE_STORAGE: readonly Storage[] = ['uniform', 'buffer', 'input', 'output'];

export function leafCount(type: Type): number {
  if (type.kind === 'array') return (type.length || 1) * leafCount(type.element);
  return type.kind === 'struct' ? type.fields.reduce((sum, field) => sum + leafCount(field.type), 0) : 1;
}

/** Linking and the reflection deal with each leaf by itself. */
export function checkInterfaceSize({ variables }: Module, report: Report): void {
  const extra = variables.filter(({ storage }) => storage === 'input' || storage === 'output')[limits.ports];
  if (extra)
    report.fail(extra.span, `the stage has more than the limit of ${limits.ports} inputs and outputs; use fewer`);
  let leaves = 0;
  for (const variable of variables.filter(({ storage }) => INTERFACE_STORAGE.includes(storage))) {
    leaves += leafCount(variable.type);
    if (leaves <= limits.interfaceLeaves) continue;
    const cause = `${describe(variable)} takes the stage's interface past the limit of ${limits.interfaceLeaves} values`;
    const help = variable.storage === 'buffer' ? 'put its longest array last, with no size' : 'use shorter arrays';
    report.fail(variable.span, `${cause}; ${help}`);
  }
}

/** Drivers inline every call, so forty functions that each call the one before twice would hang any of them. */
export function checkInlinedSize(module: Module, report: Report): void {
  const { procedures } = module;
  const { inlinedSizes } = summaryOf(module);
  if (procedures.every((procedure) => Number(inlinedSizes.get(procedure)) <= limits.inlinedOperations)) return;
  // Only the message needs the very node at which the limit is passed.
  const sizes = new Map<Procedure, number>();
  for (const procedure of procedures) {
    let size = 0;
    walk(procedure.body, (node) => {
      size += 1 + (node.kind === 'call' ? (sizes.get(node.data) as number) : 0);
      if (size <= limits.inlinedOperations) return;
      const cause = `with its calls inlined, '${procedure.name}' passes the limit of ${limits.inlinedOperations} operations`;
      report.fail(node.span, `${cause}; call large functions from fewer places, such as one inside a loop`);
    });
    sizes.set(procedure, size);
  }
}

/** Only the variables that the code uses count. A block is measured in bytes, by the back end that lays it out. */
export function checkVariableSizes(module: Module, compilation: Compilation): void {
  // Assembly that keeps its registers has only the arrays that its driver already takes.
  if (module.assembly?.original) return;
  const { report, profile } = compilation;
  const { variableVectors: most = Infinity } = machineFor(module, compilation).limits;
  const { globals, declarations } = summaryOf(module);
  const check = ({ name, type, block, span }: Variable): void => {
    if (block || (type.kind !== 'array' && type.kind !== 'struct') || vectorCount(type) <= most) return;
    const cause = `${profile.name} allows a variable ${most} scalars or vectors, and '${name}' has ${vectorCount(type)}`;
    report.fail(span, `${cause}; keep the data in a texture`);
  };
  for (const { parameters } of module.procedures) parameters.forEach(check);
  for (const variable of globals.keys()) check(variable);
  for (let index = 0; index < declarations.length; index++) check(declarations[index].data);
}
