// Assignments of every form: plain, compound, phony, `++` and `--`.

import type { Node } from '../../../ir/module.ts';
import type { AssignStatement, Expression, IncrementStatement } from '../parse/syntax.ts';
import { describeValue } from './access.ts';
import type { Context } from './context.ts';
import { convert } from './conversions.ts';
import { checkExpression, checkValue, load } from './expressions.ts';
import { applyBinary } from './operators.ts';
import { ATOMIC, isConstructible, isInteger, numericType } from './types.ts';
import { constantValue, isReference, type Place, type Value } from './value.ts';

function checkTarget(context: Context, expression: Expression): Value {
  const target = checkExpression(context, expression);
  const { type, place } = target;
  let fault: string | undefined;
  if (!isReference(target)) fault = describeValue(expression, target);
  else if (place?.access === 'read') {
    const advice =
      place.space === 'storage' ? "declare it with 'read_write'" : "only a 'storage' buffer can be written";
    fault = `'${place.root.text}' is read-only; ${place.space === 'handle' ? 'the host binds it' : advice}`;
  } else if (!isConstructible(type))
    fault = `it is ${type.name}; ${type.holds & ATOMIC ? 'use atomicStore(&…) on an atomic' : 'write its elements'}`;
  else if (place?.lanes && new Set(place.lanes).size < place.lanes.length)
    fault = 'it names a component twice; name each once';
  if (fault) context.reject(expression, `this cannot be assigned, because ${fault}`);
  return target;
}

function store(context: Context, statement: AssignStatement | IncrementStatement, target: Value, value: Value): void {
  const converted = convert(context, statement, value, target.type, 'the assigned value');
  context.b.span = statement;
  context.b.store(target.node as Node, context.nodeOf(converted), (target.place as Place).lanes);
}

export function checkAssignment(context: Context, statement: AssignStatement): void {
  const { operator, value } = statement;
  if (!statement.target) {
    checkValue(context, value);
    return;
  }
  const target = checkTarget(context, statement.target);
  // The old value is read before the right side runs.
  const old = operator && load(context, statement.target, target);
  const right = checkValue(context, value);
  store(context, statement, target, old ? applyBinary(context, statement, operator, old, right) : right);
}

export function checkIncrement(context: Context, statement: IncrementStatement): void {
  const { operator } = statement;
  const target = checkTarget(context, statement.target);
  const { type } = target;
  if (type.kind !== 'scalar' || !isInteger(type.scalar))
    context.reject(
      statement,
      `'${operator}${operator}' needs an integer, but this is ${type.name}; write ${operator}= 1`,
    );
  const one = constantValue(numericType('abstractInt'), [1n]);
  store(
    context,
    statement,
    target,
    applyBinary(context, statement, operator, load(context, statement.target, target), one),
  );
}
