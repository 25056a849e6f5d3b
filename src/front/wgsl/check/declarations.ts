// Declares values: `const`, `override`, `let` and `var`, in a module or in a function.

import type { Constant, Node } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Mutable } from '../../../support/mutable.ts';
import type { ConstAssert, Expression, ValueDeclaration } from '../parse/syntax.ts';
import {
  checkStoreType,
  qualifiersOfType,
  readAccess,
  readAddressSpace,
  STORAGE_OF,
  warnOfUniformLayout,
} from './address-spaces.ts';
import { readQualifiers } from './attributes.ts';
import type { Context } from './context.ts';
import { concretize, convert } from './conversions.ts';
import { checkValue } from './expressions.ts';
import { checkEarlyValue } from './sizes.ts';
import { resolveType } from './type-syntax.ts';
import { type AddressSpace, isConstructible, isHandle, numericType, OPAQUE, type Type } from './types.ts';
import { CONSTANT, computedValue, OVERRIDE, type Place, RUNTIME, type Value } from './value.ts';

/** Gives it the declared type. Without one, only a constant stays abstract. */
function checkInitializer(context: Context, declaration: ValueDeclaration, type: Type | undefined): Value | undefined {
  const { kind, text, isGlobal, initializer } = declaration;
  if (!initializer) return undefined;
  const what = `the value of '${text}'`;
  const value =
    kind === 'const' || isGlobal
      ? checkEarlyValue(context, initializer, what, kind === 'const' ? CONSTANT : OVERRIDE)
      : checkValue(context, initializer);
  if (type) return convert(context, initializer, value, type, what);
  return kind === 'const' ? value : concretize(context, initializer, value);
}

function makeVariable(
  context: Context,
  declaration: ValueDeclaration,
  type: Type,
  storage: Variable['storage'],
): Mutable<Variable> {
  const qualifiers = readQualifiers(context, declaration.attributes);
  context.b.span = declaration;
  return { name: declaration.text, type: type.ir, storage, qualifiers, span: declaration };
}

function addGlobal(context: Context, variable: Mutable<Variable>, initial: Value | undefined): Node {
  const start = initial && context.nodeOf(initial);
  if (start?.kind === 'constant') variable.initializer = start as Constant;
  else if (start) variable.formula = start;
  context.variables.push(variable);
  return context.b.reference(variable);
}

function declareLocal(context: Context, declaration: ValueDeclaration, type: Type, initial: Value | undefined): Node {
  const variable = makeVariable(context, declaration, type, 'local');
  return context.b.declare(variable, initial && context.nodeOf(initial));
}

function declareOverride(
  context: Context,
  declaration: ValueDeclaration,
  type: Type,
  initial: Value | undefined,
): Value {
  if (type.kind !== 'scalar')
    context.reject(declaration, `an override cannot be ${type.name}; declare one for each scalar`);
  const variable = makeVariable(context, declaration, type, 'override');
  const { id } = variable.qualifiers;
  if (id !== undefined) {
    const other = context.overrideIds.get(id);
    if (other) context.report.error(declaration, `'${other.text}' has @id(${id}) too; give each override its own`);
    context.overrideIds.set(id, declaration);
  }
  return computedValue(type, addGlobal(context, variable, initial), OVERRIDE);
}

function addressSpaceOf(context: Context, declaration: ValueDeclaration, type: Type): AddressSpace {
  const { text, isGlobal, template } = declaration;
  if (!template) {
    if (!isGlobal || isHandle(type)) return isGlobal ? 'handle' : 'function';
    context.reject(declaration, `the global '${text}' needs an address space; write var<private>, for example`);
  }
  if (template.length > 2) context.reject(template[2], "'var' takes only an address space and an access mode");
  const space = readAddressSpace(context, template[0]);
  if (isGlobal === (space === 'function'))
    context.reject(
      template[0],
      `a var<${space}> cannot be declared here; move it ${isGlobal ? 'into a' : 'out of the'} function`,
    );
  return space;
}

function declareVariable(
  context: Context,
  declaration: ValueDeclaration,
  type: Type,
  initial: Value | undefined,
): Value {
  const space = addressSpaceOf(context, declaration, type);
  const access = readAccess(context, space, declaration.template?.[1]);
  const place: Place = { space, access, root: declaration };
  if (space !== 'handle') checkStoreType(context, declaration.type ?? declaration, type, space, access);
  if (space === 'function')
    return computedValue(type, declareLocal(context, declaration, type, initial), RUNTIME, place);
  if (initial && space !== 'private')
    context.reject(
      declaration.initializer as Expression,
      'of the global variables, only a var<private> can have an initializer; remove it',
    );
  if (space === 'uniform') warnOfUniformLayout(context, declaration, type);
  const variable = makeVariable(context, declaration, type, STORAGE_OF[space]);
  const { set, binding } = variable.qualifiers;
  if (space === 'private' || space === 'workgroup') {
    if (set !== undefined || binding !== undefined)
      context.report.error(declaration, `the host does not bind a var<${space}>; remove @group and @binding`);
  } else if (set === undefined || binding === undefined)
    context.report.error(declaration, `the host binds '${declaration.text}'; give it both @group and @binding`);
  Object.assign(
    variable.qualifiers,
    qualifiersOfType(type),
    (space === 'uniform' || space === 'storage') && { packing: 'wgsl' },
    space === 'storage' && access === 'read' && { memory: ['readonly'] },
  );
  context.globals.set(declaration, variable);
  return computedValue(type, addGlobal(context, variable, initial), RUNTIME, place);
}

/** It is a local that is never written again, which keeps its name and keeps what it holds from being a constant. */
function declareLet(context: Context, declaration: ValueDeclaration, initial: Value): Value {
  const { type } = initial;
  if (type.holds & OPAQUE) return initial;
  if (!isConstructible(type)) context.reject(declaration, `a 'let' cannot be ${type.name}; take a pointer to it`);
  return computedValue(type, declareLocal(context, declaration, type, initial));
}

export function declareValue(context: Context, declaration: ValueDeclaration): void {
  const { kind, text } = declaration;
  const declared = declaration.type && resolveType(context, declaration.type);
  const initial = checkInitializer(context, declaration, declared);
  // The parser has made sure of a type or an initializer.
  const type = declared ?? (initial as Value).type;
  let value = initial as Value;
  if (kind === 'var') value = declareVariable(context, declaration, type, initial);
  else if (kind === 'let') value = declareLet(context, declaration, value);
  else if (kind === 'override') value = declareOverride(context, declaration, type, initial);
  else if (value.members && !context.tables.has(value)) context.tables.set(value, text);
  context.values.set(declaration, value);
}

export function checkAssertion(context: Context, assertion: ConstAssert): void {
  const { condition } = assertion;
  const what = "the condition of 'const_assert'";
  const { lanes } = convert(
    context,
    condition,
    checkEarlyValue(context, condition, what, CONSTANT),
    numericType('bool'),
    what,
  );
  if (!lanes?.[0]) context.reject(assertion, `${what} is false`);
}
