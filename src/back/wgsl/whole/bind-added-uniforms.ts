// Fast doubles need a uniform that the source lacks. It gets a binding of its own, which the host must then fill.

import type { Module } from '../../../ir/module.ts';
import { derive, type Variable } from '../../../ir/variable.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { staticUses } from './static-use.ts';

const isAdded = ({ storage, synthetic }: Variable): boolean => storage === 'uniform' && synthetic === true;

/** No code names such a uniform yet, since the rules that need it have still to run. */
export function bindAddedUniforms(modules: readonly Module[], { report }: Compilation): readonly Module[] {
  const variables = modules.flatMap((module) => module.variables);
  const added = variables.find(isAdded);
  if (!added) return modules;
  let binding = 0;
  while (variables.some(({ qualifiers }) => qualifiers.set === 0 && qualifiers.binding === binding)) binding++;
  const cause = `fast doubles need the uniform '${added.name}' in every entry point`;
  report.warn(
    added.span,
    `${cause}; bind a buffer of 4 zero bytes at group 0, binding ${binding}, or use exact doubles`,
  );
  const bound = derive(added, { qualifiers: { set: 0, binding } });
  return modules.map((module) => ({
    ...module,
    variables: module.variables.map((variable) => (isAdded(variable) ? bound : variable)),
    entryPoints: module.entryPoints?.map((entryPoint, index) =>
      module.variables.some(isAdded)
        ? { ...entryPoint, uses: new Set([...staticUses(module, index), added]) }
        : entryPoint,
    ),
  }));
}
