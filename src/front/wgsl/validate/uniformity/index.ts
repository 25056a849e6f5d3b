// The specification's uniformity analysis. Derivatives, barriers and subgroup operations involve other invocations, so
// each must be called where all of those provably run together.

import type { Context } from '../../check/context.ts';
import type { FunctionDeclaration, ModuleSyntax, Name } from '../../parse/syntax.ts';
import { budgetFor } from '../budget.ts';
import type { UniformityScope } from '../built-in-values.ts';
import { traitsOfFunction } from '../function-traits.ts';
import type { Analysis } from './expressions.ts';
import { Searches } from './graph.ts';
import { FunctionWalk } from './statements.ts';

/** The functions to analyse, callees first. In most shaders there are none, as every call that matters runs unconditionally. */
function functionsAtRisk(
  syntax: ModuleSyntax,
  functions: readonly FunctionDeclaration[],
  scope: UniformityScope,
): FunctionDeclaration[] {
  const silenced = syntax.hasLocalFilters
    ? []
    : syntax.filters.filter(({ severity }) => severity === 'off').map(({ text }) => text);
  const needed = new Set<unknown>();
  let canFail = false;
  const hasNeeds = ({ text, second }: Name): boolean => {
    if (second) return needed.has(second);
    const traits = traitsOfFunction(text);
    if (traits?.needs !== scope || (traits.rule && silenced.includes(traits.rule))) return false;
    canFail ||= traits.uniformArgument !== undefined;
    return true;
  };
  for (const declaration of functions) {
    if (declaration.uses.filter(hasNeeds).length === 0) continue;
    needed.add(declaration);
    canFail ||= declaration.conditionalUses.some(hasNeeds);
  }
  if (!canFail) return [];
  for (const declaration of functions.toReversed())
    if (needed.has(declaration)) for (const use of declaration.uses) needed.add(use.second);
  return functions.filter((declaration) => needed.has(declaration));
}

export function checkUniformity(context: Context): void {
  const { syntax, report } = context;
  const functions = syntax.ordered.filter((declaration) => declaration.kind === 'fn');
  const scopes: UniformityScope[] = syntax.enabled.has('subgroups') ? ['workgroup', 'subgroup'] : ['workgroup'];
  for (const scope of scopes) {
    const analysis: Analysis = { context, scope, summaries: new Map(), spend: budgetFor('uniformity', report) };
    const searches = new Searches(analysis.spend);
    for (const declaration of functionsAtRisk(syntax, functions, scope))
      analysis.summaries.set(declaration, new FunctionWalk(analysis).summarise(declaration, searches));
  }
}
