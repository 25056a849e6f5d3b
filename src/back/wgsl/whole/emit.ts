// Names what the passes leave of each whole module, tells the reflection those names, and prints.

import type { Module, Procedure } from '../../../ir/module.ts';
import { isOverride } from '../../../ir/overrides.ts';
import { sourceOf, type Variable } from '../../../ir/variable.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import type { Emitted } from '../../../pipeline/parts.ts';
import { withLibraryNames } from '../../source/library-names.ts';
import { Names, type Naming } from '../../source/names.ts';
import { isPredeclared } from './predeclared-names.ts';
import { ModulePrinter } from './printer.ts';
import { namedEntries } from './reflect-modules.ts';

const IDENTIFIER = /^(?!__|_$)[\p{XID_Start}_]\p{XID_Continue}*$/u;

/** A pipeline sets an override by its name, unless it has an id. */
const isPublic = (variable: Variable): boolean =>
  isOverride(variable) && !variable.synthetic && variable.qualifiers.id === undefined;

/**
 * An entry point or an override may have the name of a built-in function or type, and so hide it. The source then does
 * not use that built-in, but a lowering or the printer's spelling may. Only the finished text can tell.
 */
function refuseHiddenBuiltIns(code: string, fixed: readonly (Procedure | Variable)[], { report }: Compilation): void {
  for (const { name, span } of fixed) {
    if (!isPredeclared(name) || !new RegExp(`(?<![\\w.@]|fn )${name}[(<]|(: |-> |\\w<)${name}\\b`).test(code)) continue;
    report.error(span, `the output needs WGSL's own '${name}', which this name hides; rename it`);
  }
}

function emitModule(module: Module, compilation: Compilation): Emitted {
  const { exports, minify, prefix = '' } = compilation.options;
  const exported = exports ? module.entries : module.entries.slice(0, module.entryPoints?.length);
  const naming: Naming = {
    isReserved: isPredeclared,
    overloads: false,
    exported: new Map(exported.map((entry) => [entry, entry.name])),
    isSpeakable: (name) => IDENTIFIER.test(name),
    emittedNameOf: (variable) => (isPublic(variable) ? (exports ? prefix : '') + variable.name : undefined),
  };
  const [names] = Names.of([module], withLibraryNames(naming, module, compilation), minify);
  const current = new Map(module.variables.map((variable) => [sourceOf(variable), variable]));
  namedEntries(compilation).forEach((source, info) => {
    const variable = current.get(source);
    if (variable) info.emittedName = names.get(variable);
  });
  const emitted = new ModulePrinter(module, names, current).print(compilation.options);
  refuseHiddenBuiltIns(emitted.code, [...exported, ...module.variables.filter(isPublic)], compilation);
  return emitted;
}

export const emitWhole = (modules: readonly Module[], compilation: Compilation): Emitted[] =>
  modules.map((module) => emitModule(module, compilation));
