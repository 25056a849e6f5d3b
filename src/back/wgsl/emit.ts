// Names what the passes leave of each stage, tells the reflection those names, and prints.

import type { Module, Procedure } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { withLibraryNames } from '../source/library-names.ts';
import { type NameHint, Names, type Naming } from '../source/names.ts';
import { bindGroupsOf, isLoose } from './bind-resources.ts';
import { type EntrySignature, entrySignatureOf, portName } from './entry-point.ts';
import { WgslPrinter } from './printer.ts';
import { isReservedInWgsl } from './spelling.ts';

/** An output is printed as a private variable. An input is a parameter and a loose uniform a field, so neither is a global. */
function hintFor(variable: Variable): NameHint | undefined {
  if (variable.storage === 'output') return { name: portName(variable), synthetic: variable.builtIn !== undefined };
  return variable.storage === 'input' || isLoose(variable) ? undefined : variable;
}

const naming: Naming = { isReserved: isReservedInWgsl, overloads: false, hintFor };

export function emitWgsl(modules: readonly Module[], compilation: Compilation): Emitted[] {
  const { options } = compilation;
  const names = Names.of(modules, withLibraryNames(naming, modules[0], compilation), options.minify);
  bindGroupsOf(compilation).variables.forEach(({ info }, variable) => {
    if (info) info.emittedName = names[0].get(variable);
  });
  return modules.map((module, index) => {
    const entryPoints = new Map<Procedure, EntrySignature>();
    if (!options.exports) entryPoints.set(module.entries[0], entrySignatureOf(module));
    return new WgslPrinter(module, names[index], entryPoints, compilation).print();
  });
}
