// The WGSL front end: reads one source into a whole module, with all its entry points or none.

import type { Source } from '../../api/options.ts';
import { shaderConventions, webGpuConventions } from '../../ir/conventions.ts';
import { type Report, SourceFile } from '../../ir/diagnostics.ts';
import type { EntryPoint, Module, Procedure, Stage } from '../../ir/module.ts';
import type { Language } from '../../pipeline/parts.ts';
import { Context } from './check/context.ts';
import { checkAssertion, declareValue } from './check/declarations.ts';
import { declareFunction, describeEntryPoint } from './check/functions.ts';
import { declareStruct } from './check/structs.ts';
import { resolveType } from './check/type-syntax.ts';
import { parseWgsl } from './parse/index.ts';
import type { GlobalSyntax } from './parse/syntax.ts';
import { stageOf } from './validate/entry-points.ts';
import { validateModule } from './validate/index.ts';

function declareGlobal(context: Context, declaration: GlobalSyntax): void {
  if (declaration.kind === 'fn') declareFunction(context, declaration);
  else if (declaration.kind === 'struct') declareStruct(context, declaration);
  else if (declaration.kind === 'alias') context.types.set(declaration, resolveType(context, declaration.type));
  else if (declaration.kind === 'const_assert') checkAssertion(context, declaration);
  else declareValue(context, declaration);
}

/** Reports as many errors as it can, so the module is sound only if `report` has not failed. */
function readWgsl(source: Source & { stage: Stage }, report: Report): Module {
  const file = new SourceFile(source.source, source.fileName);
  const syntax = parseWgsl(file, report);
  const context = new Context(syntax, report);
  for (const declaration of syntax.ordered) context.attempt(() => declareGlobal(context, declaration));

  const entries: Procedure[] = [];
  const entryPoints: EntryPoint[] = [];
  for (const declaration of syntax.declarations) {
    const signature = declaration.kind === 'fn' && context.functions.get(declaration);
    const stage = signature && stageOf(declaration);
    const entryPoint = stage && context.attempt(() => describeEntryPoint(context, declaration, stage));
    if (!entryPoint) continue;
    entries.push(signature.procedure);
    entryPoints.push(entryPoint);
  }
  if (!report.failed) validateModule(context);

  return {
    stage: source.stage,
    settings: { language: 'wgsl', enables: [...syntax.enabled.keys()], requires: [...syntax.required.keys()] },
    conventions: shaderConventions(webGpuConventions),
    variables: context.variables,
    procedures: Array.from(context.functions.values(), ({ procedure }) => procedure),
    entries,
    entryPoints,
    span: { file, offset: 0 },
  };
}

export const wgslFrontEnd: Language = { name: 'wgsl', read: (source, _, report) => readWgsl(source, report) };
