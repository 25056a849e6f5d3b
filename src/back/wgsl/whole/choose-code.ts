// What stands in for linking when a module stays whole. Every entry point stays in the code, so that the output can
// replace the source wherever that was used. Asking for a stage or an entry point narrows only the reflection.

import type { Options, Source } from '../../../api/options.ts';
import type { Report } from '../../../ir/diagnostics.ts';
import type { Module, Procedure } from '../../../ir/module.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { findExports } from '../../../link/find-exports.ts';
import { chooseEntryPoint, reachedFrom } from '../../../transform/slice-entry-point.ts';

function withEntries(module: Module, entries: readonly Procedure[]): Module {
  const called = new Set(entries);
  for (const { data } of summaryOf(module).calls) called.add(data);
  const procedures = called.size === module.procedures.length ? module.procedures : reachedFrom(entries, module);
  // The fragment stage's machine has every operation that the others have.
  return { ...module, stage: 'fragment', procedures, entries };
}

function chooseExports(module: Module, exports: readonly string[], report: Report): Module {
  const functions = module.procedures.filter((procedure) => !module.entries.includes(procedure));
  const entries = findExports(functions, exports, module.span, report);
  const library = withEntries({ ...module, entryPoints: [] }, entries);
  const { globals } = summaryOf(library);
  return { ...library, variables: module.variables.filter((each) => globals.has(each) || each.storage === 'override') };
}

export function chooseCode(
  module: Module,
  { stage, entryPoint }: Pick<Source, 'stage' | 'entryPoint'>,
  { exports }: Partial<Options>,
  report: Report,
): Module {
  if (exports) return chooseExports(module, exports, report);
  const { entryPoints = [] } = module;
  const chosen = entryPoints
    .filter((each) => each.name === (entryPoint ?? each.name) && each.stage === (stage ?? each.stage))
    .map(({ name }) => name);
  // This says what the source has instead.
  if (!chosen.length && (entryPoint !== undefined || (stage && entryPoints.length)))
    chooseEntryPoint(module, { stage, entryPoint }, report);
  // A module without entry points is there for its functions.
  return withEntries({ ...module, chosen }, entryPoints.length ? module.entries : module.procedures);
}
