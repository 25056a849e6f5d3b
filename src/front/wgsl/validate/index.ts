// The rules of WGSL that span statements or functions. They run once a module has passed its type checks.

import type { Context } from '../check/context.ts';
import type { StructType } from '../check/types.ts';
import { checkAliasing } from './aliasing.ts';
import { checkBehaviour } from './behaviours.ts';
import { budgetFor } from './budget.ts';
import { checkFunctionPorts, checkStructPorts, stageOf } from './entry-points.ts';
import { checkStage } from './stages.ts';
import { checkUniformity } from './uniformity/index.ts';

export function validateModule(context: Context): void {
  const { syntax, report } = context;
  const spend = budgetFor('what the entry points use', report);
  for (const declaration of syntax.declarations) {
    if (declaration.kind === 'struct' && declaration.members.some(({ attributes }) => attributes.length > 0))
      checkStructPorts(context, context.types.get(declaration) as StructType);
    if (declaration.kind !== 'fn') continue;
    checkFunctionPorts(context, declaration);
    checkBehaviour(declaration, report);
    const stage = stageOf(declaration);
    if (stage) checkStage(context, declaration, stage, spend);
  }
  checkAliasing(context);
  checkUniformity(context);
}
