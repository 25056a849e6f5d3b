// Calls of the user's functions, of constructors and of built-in functions.

import { callBuiltIn, isBuiltInFunction } from '../built-ins/index.ts';
import { attributeNamed, type FunctionDeclaration } from '../parse/syntax.ts';
import { stageOf } from '../validate/entry-points.ts';
import { construct, inferArray, inferNumeric } from './constructors.ts';
import type { Call, Context } from './context.ts';
import { convert } from './conversions.ts';
import { checkValue } from './expressions.ts';
import { rejectName } from './names.ts';
import { type Predeclared, predeclaredTypes } from './predeclared-types.ts';
import { resolveType } from './type-syntax.ts';
import { OPAQUE, voidType } from './types.ts';
import { computedValue, type Value } from './value.ts';

function checkArguments(context: Context, call: Call): Value[] {
  const args: Value[] = [];
  for (let index = 0; index < call.second.length; index++) {
    const value = checkValue(context, call.second[index]);
    if (value.type.holds & OPAQUE) context.argumentsOf.set(call, args);
    args.push(value);
  }
  return args;
}

const rejectUnused = (context: Context, call: Call): never =>
  context.reject(call, `the result of '${call.text}' must be used; to drop it, write _ = ${call.text}(…)`);

function callFunction(context: Context, call: Call, callee: FunctionDeclaration, isStatement: boolean): Value {
  const { text } = call;
  const args = checkArguments(context, call);
  const { parameters, result, procedure } = context.functions.get(callee) ?? context.abandon();
  if (call.first.first) context.reject(call, `'${text}' takes no template arguments; remove them`);
  if (stageOf(callee))
    context.reject(call, `the entry point '${text}' cannot be called; move its code into a plain function`);
  if (isStatement && attributeNamed(callee.attributes, 'must_use')) rejectUnused(context, call);
  if (args.length !== parameters.length) {
    const wanted = parameters.map(({ name }) => name).join(', ');
    context.reject(
      call,
      `'${text}' cannot take ${args.length} argument${args.length === 1 ? '' : 's'}; it takes (${wanted})`,
    );
  }
  context.b.span = call;
  const nodes = args.map((value, index) => {
    const what = `the argument '${callee.parameters[index].text}' of '${text}'`;
    return context.nodeOf(convert(context, call.second[index], value, parameters[index], what));
  });
  return computedValue(result, context.b.call(procedure, nodes));
}

function callConstructor(context: Context, call: Call, predeclared: Predeclared | undefined): Value {
  const generator = call.first.first ? undefined : predeclared;
  const args = checkArguments(context, call);
  const type =
    generator?.kind === 'numericOf'
      ? inferNumeric(context, call, generator.rows, generator.columns, args)
      : generator?.kind === 'arrayOf'
        ? inferArray(context, call, args)
        : resolveType(context, call.first);
  return construct(context, call, type, args);
}

function callAny(context: Context, call: Call, isStatement: boolean): Value {
  const { text, first: template, second: declaration } = call.first;
  if (declaration?.kind === 'fn') return callFunction(context, call, declaration, isStatement);
  const predeclared = declaration ? undefined : predeclaredTypes().get(text);
  if (predeclared || declaration?.kind === 'struct' || declaration?.kind === 'alias')
    return isStatement ? rejectUnused(context, call) : callConstructor(context, call, predeclared);
  if (declaration || !isBuiltInFunction(text)) rejectName(context, call.first, 'a function');
  if (template && template.length > 1) context.reject(call, `'${text}' has too many template arguments`);
  const type = template && resolveType(context, template[0]);
  const args = checkArguments(context, call);
  context.b.span = call;
  return callBuiltIn(context, call, args, type, isStatement);
}

export function checkCall(context: Context, call: Call, isStatement: boolean): Value {
  const result = callAny(context, call, isStatement);
  if (result.type === voidType && !isStatement)
    context.reject(call, `'${call.text}' gives no value; call it as a statement`);
  return result;
}
