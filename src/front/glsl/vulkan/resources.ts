// Declares what Vulkan binds in its own ways: push constants and subpass inputs, and blocks with a tight layout.

import { layOut, layOutBlock, placesAlike } from '../../../ir/layout.ts';
import { contains, elementType, isSeparate } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { CheckContext } from '../check/context.ts';
import { declareVariables } from '../check/declarations.ts';
import { declareBlock } from '../check/interface-blocks.ts';
import type { StatementOf, VariablesSyntax } from '../parse/syntax.ts';
import { findLayout, hasQualifier, layoutValue, withoutLayout } from './layouts.ts';
import { isSubpassInput } from './textures.ts';

/** Runs `declare`, and gives the globals that it adds. */
function declaredBy({ module }: CheckContext, declare: () => void): Variable[] {
  const { length } = module.variables;
  declare();
  return module.variables.slice(length);
}

export function declarePushConstants(context: CheckContext, statement: StatementOf<'block'>): boolean {
  const { report, module } = context;
  const item = findLayout(statement.qualifiers, 'push_constant');
  if (!item) return false;
  const qualifiers = withoutLayout(statement.qualifiers, /^push_constant$/);
  const bound = findLayout(qualifiers, 'binding') ?? findLayout(qualifiers, 'set');
  if (!hasQualifier(qualifiers, 'uniform') || item.value)
    report.error(item.name, "push constants are declared as 'layout(push_constant) uniform Name { ... };'");
  else if (bound) report.error(bound.name, `push constants have no '${bound.name.text}'; remove it`);
  else if (module.variables.some((variable) => variable.qualifiers.pushConstant))
    report.error(item.name, 'a stage can have only one block of push constants; merge them');
  // `layout(std140) uniform;` does not reach push constants.
  const isStated = findLayout(qualifiers, 'std140') ?? findLayout(qualifiers, 'scalar');
  for (const variable of declaredBy(context, () => declareBlock(context, { ...statement, qualifiers })))
    Object.assign(variable.qualifiers, { pushConstant: true }, !isStated && { packing: 'std430' });
  return true;
}

export function declareSubpassInputs(context: CheckContext, statement: VariablesSyntax): boolean {
  const item = findLayout(statement.qualifiers, 'input_attachment_index');
  if (!item) return false;
  const qualifiers = withoutLayout(statement.qualifiers, /^input_attachment_index$/);
  for (const variable of declaredBy(context, () => declareVariables(context, { ...statement, qualifiers }))) {
    if (!isSubpassInput(elementType(variable.type)))
      context.reject(item.name, "only a subpassInput can have an 'input_attachment_index'");
    Object.assign(variable.qualifiers, { inputAttachment: layoutValue(context, item) });
  }
  return true;
}

/** Most tight blocks have their members where the usual layout puts them, and can then keep their names in the output. */
function relaxPacking(variable: Variable): void {
  const usual = variable.storage === 'uniform' ? 'std140' : 'std430';
  const { packing } = variable.qualifiers;
  if (packing !== 'scalar' && packing !== 'std430') return;
  if (placesAlike(layOutBlock(variable), layOut(elementType(variable.type), usual, variable.qualifiers.rowMajor)))
    Object.assign(variable.qualifiers, { packing: usual });
}

export function settleResources({ module, report }: CheckContext): void {
  for (const variable of [...module.variables, ...module.procedures.flatMap(({ parameters }) => parameters)]) {
    const { name, type, qualifiers, block, span } = variable;
    if (contains(type, isSeparate) && !isSeparate(type))
      report.error(span, `'${name}' has a texture or a sampler in a struct; declare each of those by itself`);
    if (block) relaxPacking(variable);
    // A binding without a set is in set 0, whereas OpenGL would take a sampler's for its texture unit.
    if (qualifiers.binding !== undefined) Object.assign(qualifiers, { set: qualifiers.set ?? 0 });
  }
}
