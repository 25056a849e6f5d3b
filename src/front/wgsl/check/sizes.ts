// The values that are needed before the shader runs: first values of globals, array lengths and workgroup sizes.
// Each is a constant, or a formula of overrides.

import { limits } from '../../../ir/limits.ts';
import type { Block, Node } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Expression } from '../parse/syntax.ts';
import type { Context } from './context.ts';
import { concretize } from './conversions.ts';
import { checkValue } from './expressions.ts';
import { isInteger } from './types.ts';
import { CONSTANT, OVERRIDE, type Phase, type Value } from './value.ts';

export function requirePhase(
  context: Context,
  expression: Expression,
  value: Value,
  what: string,
  latest: Phase,
): Value {
  if (value.phase <= latest) return value;
  const cause = value.phase === OVERRIDE ? 'depends on an override' : 'is known only at run time';
  const allowed = latest === CONSTANT ? "literals and 'const's" : "literals, 'const's and overrides";
  context.reject(expression, `${what} must be a constant expression, but ${cause}; use only ${allowed}`);
}

/** A formula has no statements to hold its parts, so it is printed as one expression, with every shared part repeated. */
function limitFormula({ report }: Context, span: Expression, code: Block): void {
  const measures = new Map<Node, { depth: number; size: number }>();
  for (const node of code) {
    const own = { depth: 1, size: 1 };
    for (const argument of node.args) {
      const { depth = 0, size = 1 } = measures.get(argument) ?? {};
      own.depth = Math.max(own.depth, depth + 1);
      own.size += size;
    }
    if (own.depth > limits.nesting || own.size > limits.operations) {
      const limit = `the limit of ${limits.nesting} levels or ${limits.operations} operations`;
      report.fail(span, `this expression of overrides passes ${limit}; give parts of it overrides of their own`);
    }
    measures.set(node, own);
  }
}

/** Leaves nothing in the open block. */
export function checkEarlyValue(
  context: Context,
  expression: Expression,
  what: string,
  latest: Phase = OVERRIDE,
): Value {
  const { isEvaluating, isInFormula } = context;
  let value: Value | undefined;
  // Even in an operand that is never evaluated, a type depends on its length.
  context.isEvaluating = context.isInFormula = true;
  try {
    const code = context.b.body(() => {
      value = checkValue(context, expression);
    });
    if (value?.phase === OVERRIDE) limitFormula(context, expression, code);
  } finally {
    context.isEvaluating = isEvaluating;
    context.isInFormula = isInFormula;
  }
  return requirePhase(context, expression, value as Value, what, latest);
}

export function requireInteger(context: Context, expression: Expression, { type }: Value, what: string): void {
  if (type.kind !== 'scalar' || !isInteger(type.scalar))
    context.reject(expression, `${what} must be an integer, but is ${type.name}; use i32 or u32`);
}

/** Takes a constant. */
export function readInteger(
  context: Context,
  expression: Expression,
  value: Value,
  what: string,
  least: number,
): number {
  requireInteger(context, expression, value, what);
  const integer = Number(concretize(context, expression, value).lanes?.[0]);
  if (integer < least) context.reject(expression, `${what} must be at least ${least}, but is ${integer}`);
  return integer;
}

/** A positive number, or the override that gives one. For a formula it makes up an override with this name. */
export function readSize(
  context: Context,
  expression: Expression,
  value: Value,
  what: string,
  name: string,
): number | Variable {
  const { type, node } = value;
  if (!node) return readInteger(context, expression, value, what, 1);
  requireInteger(context, expression, value, what);
  const named = node.args[0];
  if (expression.kind === 'name' && named.kind === 'variable') return named.data;
  const start = node.kind === 'constant' ? { initializer: node } : { formula: node };
  const size: Variable = {
    name,
    type: type.ir,
    storage: 'override',
    qualifiers: {},
    span: expression,
    synthetic: true,
    ...start,
  };
  context.variables.push(size);
  return size;
}
