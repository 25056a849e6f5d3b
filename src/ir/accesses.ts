// What each procedure reads and writes of the memory that outlives its call: globals, and whatever its reference
// parameters refer to.

import { isReference, type Node, type NodeOf, type Procedure, rootVariable, walk } from './module.ts';
import { isOwnedByCall, type Variable } from './variable.ts';

/** With those of everything that the procedure calls. */
export interface Accesses {
  readonly read: Set<Variable>;
  readonly written: Set<Variable>;
}

/** Callees must come before their callers. */
export function findAccesses(procedures: readonly Procedure[]): Map<Procedure, Accesses> {
  const found = new Map<Procedure, Accesses>();
  for (const procedure of procedures) {
    const own: Accesses = { read: new Set(), written: new Set() };
    const note = (way: keyof Accesses, reference: Node): void => {
      const variable = rootVariable(reference);
      if (variable.refersTo || !isOwnedByCall(variable)) own[way].add(variable);
    };
    walk(procedure.body, (node) => {
      const [first] = node.args;
      if (node.kind === 'load' || (node.kind === 'intrinsic' && node.data.reads)) note('read', first);
      if (node.kind === 'store' || (node.kind === 'intrinsic' && node.data.writes)) note('written', first);
      if (node.kind !== 'call') return;
      for (const way of ['read', 'written'] as const) {
        for (const variable of found.get(node.data)?.[way] ?? []) {
          if (variable.refersTo) note(way, node.args[node.data.parameters.indexOf(variable)]);
          else own[way].add(variable);
        }
      }
    });
    found.set(procedure, own);
  }
  return found;
}

/** The variable, if any, to which a call gives a second name against the rule stated with `Referent`. */
export function findAlias(
  { args, data: { parameters } }: NodeOf<'call'>,
  { read, written }: Accesses,
): Variable | undefined {
  const roots = args.map((argument) => (isReference(argument) ? rootVariable(argument) : undefined));
  return roots.find((root, index) => {
    const parameter = parameters[index];
    if (!root || !parameter.refersTo) return false;
    if (!written.has(parameter)) return read.has(parameter) && written.has(root);
    return read.has(root) || written.has(root) || roots.indexOf(root) !== roots.lastIndexOf(root);
  });
}
