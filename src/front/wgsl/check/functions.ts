// Declares a function, and if it is an entry point says what a pipeline needs to know about it.

import type { EntryPoint, Procedure, Stage } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Mutable } from '../../../support/mutable.ts';
import { type Attribute, attributeNamed, type FunctionDeclaration, type ValueDeclaration } from '../parse/syntax.ts';
import { stageOf } from '../validate/entry-points.ts';
import { qualifiersOfType, STORAGE_OF } from './address-spaces.ts';
import { readQualifiers } from './attributes.ts';
import type { Context } from './context.ts';
import { convert, converts } from './conversions.ts';
import { refuseLarge } from './large-types.ts';
import { checkEarlyValue, readSize } from './sizes.ts';
import { checkBlock } from './statements.ts';
import { resolveType } from './type-syntax.ts';
import { isConstructible, OPAQUE, type Type, voidType } from './types.ts';
import { computedValue, RUNTIME } from './value.ts';

/** As many as every browser takes. */
const MOST_PARAMETERS = 255;

function declareParameter(context: Context, declaration: ValueDeclaration, type: Type): Variable {
  if (!isConstructible(type) && !(type.holds & OPAQUE))
    context.reject(declaration, `a parameter cannot be ${type.name}; pass a pointer to it`);
  refuseLarge(context, declaration, type);
  const isPointer = type.kind === 'pointer';
  const qualifiers = Object.assign(
    readQualifiers(context, declaration.attributes),
    qualifiersOfType(isPointer ? type.element : type),
  );
  const variable: Mutable<Variable> = {
    name: declaration.text,
    type: type.ir,
    storage: 'parameter',
    qualifiers,
    span: declaration,
  };
  if (isPointer) variable.refersTo = { storage: STORAGE_OF[type.space], writable: type.access !== 'read' };
  else variable.direction = 'in';
  context.b.span = declaration;
  const place = isPointer ? { space: type.space, access: type.access, root: declaration } : undefined;
  context.values.set(declaration, computedValue(type, context.b.reference(variable), RUNTIME, place));
  return variable;
}

export function declareFunction(context: Context, declaration: FunctionDeclaration): Procedure {
  const { text, attributes } = declaration;
  if (declaration.parameters.length > MOST_PARAMETERS)
    context.reject(declaration, `'${text}' has more than the limit of ${MOST_PARAMETERS} parameters; pass a struct`);
  const types = declaration.parameters.map(({ type }) => resolveType(context, type as NonNullable<typeof type>));
  const parameters = declaration.parameters.map((parameter, index) =>
    declareParameter(context, parameter, types[index]),
  );
  const result = declaration.result ? resolveType(context, declaration.result) : voidType;
  if (declaration.result && !isConstructible(result))
    context.reject(declaration.result, `a function cannot return ${result.name}; return a value that can be copied`);
  refuseLarge(context, declaration, result);
  const size = attributeNamed(attributes, 'workgroup_size');
  if (!size === (stageOf(declaration) === 'compute'))
    context.report.error(size ?? declaration, '@compute and @workgroup_size go together; write both, or neither');
  const mustUse = attributeNamed(attributes, 'must_use');
  if (mustUse && !declaration.result)
    context.report.error(mustUse, `'${text}' returns nothing that could be used; remove @must_use`);
  const resultQualifiers = readQualifiers(context, declaration.resultAttributes);
  const procedure: Mutable<Procedure> = {
    name: text,
    parameters,
    result: result.ir,
    resultQualifiers,
    body: [],
    span: declaration,
  };
  context.functions.set(declaration, { parameters: types, result, procedure });
  context.isInFormula = false;
  procedure.body = context.b.body(() => checkBlock(context, declaration.body, result));
  context.isInFormula = true;
  return procedure;
}

function readWorkgroupSize(context: Context, attribute: Attribute): EntryPoint['workgroupSize'] {
  const what = 'a workgroup size';
  const { args } = attribute;
  const values = args.map((argument) => checkEarlyValue(context, argument, what));
  const { type } = values.reduce((common, value) => (converts(common.type, value.type) ? value : common));
  const [x, y = 1, z = 1] = args.map((argument, index) =>
    readSize(context, argument, convert(context, argument, values[index], type, what), what, 'size'),
  );
  const count = [x, y, z].reduce<number>((product, size) => (typeof size === 'number' ? product * size : product), 1);
  if (count > 0xffffffff)
    context.reject(attribute, `a workgroup of ${count} invocations is too large; devices take about 256`);
  return [x, y, z];
}

/** The globals that a function names, itself or through those that it calls. */
function staticUses(context: Context, entry: FunctionDeclaration): Set<Variable> {
  const used = new Set<Variable>();
  const functions = new Set([entry]);
  for (const { uses } of functions) {
    context.spend(entry, uses.length, 'split the entry points over several modules');
    for (let index = 0; index < uses.length; index++) {
      const declaration = uses[index].second;
      if (declaration?.kind === 'fn') functions.add(declaration);
      if (declaration?.kind !== 'var' && declaration?.kind !== 'override') continue;
      const reference = context.values.get(declaration)?.node;
      if (reference?.kind === 'variable') used.add(reference.data);
    }
  }
  return used;
}

export function describeEntryPoint(context: Context, declaration: FunctionDeclaration, stage: Stage): EntryPoint {
  const size = attributeNamed(declaration.attributes, 'workgroup_size');
  const workgroupSize = size && readWorkgroupSize(context, size);
  return {
    name: declaration.text,
    stage,
    ...(workgroupSize && { workgroupSize }),
    uses: staticUses(context, declaration),
  };
}
