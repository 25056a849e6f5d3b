// Checks an expression and emits its code, in one walk.

import type { Span } from '../../../ir/diagnostics.ts';
import { isReference as isReferenceNode, type Node } from '../../../ir/module.ts';
import { emitShortCircuit } from '../../../ir/short-circuit.ts';
import type { Expression, ExpressionOf, Name } from '../parse/syntax.ts';
import { checkIndex, checkMember, dereference, takeAddress } from './access.ts';
import { checkCall } from './calls.ts';
import { roundTo } from './constants.ts';
import type { Context } from './context.ts';
import { convert } from './conversions.ts';
import { refuseLarge } from './large-types.ts';
import { rejectName } from './names.ts';
import { applyBinary, applyUnary } from './operators.ts';
import { requireHalves } from './type-syntax.ts';
import { ATOMIC, isConstructible, numericType, OPAQUE, SCALARS } from './types.ts';
import { computedValue, constantValue, latestPhase, type Value } from './value.ts';

const INTEGER_SUFFIXES = { '': 'abstractInt', i: 'i32', u: 'u32', li: 'i64', lu: 'u64' } as const;
const FLOAT_SUFFIXES = { '': 'abstractFloat', h: 'f16', f: 'f32', lf: 'f64' } as const;

/** An expression that goes on from the one to its left. */
type Link = ExpressionOf<'binary' | 'index' | 'member'>;

const isLink = (expression: Expression): expression is Link =>
  expression.kind === 'binary' || expression.kind === 'member' || expression.kind === 'index';

function checkName(context: Context, name: Name): Value {
  const { text, first: template, second: declaration } = name;
  if (!declaration || !('isGlobal' in declaration)) rejectName(context, name, 'a value');
  if (template) context.reject(name, `'${text}' takes no template arguments; put a comparison in parentheses`);
  return context.values.get(declaration) ?? context.abandon();
}

function checkPrimary(context: Context, expression: Exclude<Expression, Link>): Value {
  switch (expression.kind) {
    case 'name':
      return checkName(context, expression);
    case 'call':
      return checkCall(context, expression, false);
    case 'bool':
      return constantValue(numericType('bool'), [expression.first ? 1 : 0]);
    case 'int': {
      const scalar = INTEGER_SUFFIXES[expression.second];
      return constantValue(numericType(scalar), [
        SCALARS[scalar].bits === 64 ? expression.first : Number(expression.first),
      ]);
    }
    case 'float': {
      const scalar = FLOAT_SUFFIXES[expression.second];
      if (scalar === 'f16') requireHalves(context, expression);
      return constantValue(numericType(scalar), [roundTo(scalar, expression.first)]);
    }
    case 'unary': {
      const { text, first } = expression;
      if (text === '&') return takeAddress(context, expression, checkExpression(context, first));
      const operand = checkValue(context, first);
      return text === '*' ? dereference(context, expression, operand) : applyUnary(context, expression, text, operand);
    }
  }
}

function checkShortCircuit(context: Context, link: ExpressionOf<'binary'>, first: Value): Value {
  const { b, isEvaluating } = context;
  const boolType = numericType('bool');
  const what = `an operand of '${link.text}'`;
  const isAnd = link.text === '&&';
  const left = convert(context, link.first, first, boolType, what);
  const checkRight = (): Value => convert(context, link.second, checkValue(context, link.second), boolType, what);
  if (left.lanes && !left.lanes[0] !== isAnd) return checkRight();
  let right = left;
  if (left.lanes) context.isEvaluating = false;
  try {
    const code = b.block(() => {
      right = checkRight();
    });
    if (left.lanes) return left;
    b.span = link;
    const x = left.node as Node;
    const y = context.nodeOf(right);
    const node = context.isInFormula ? (isAnd ? b.and(x, y) : b.or(x, y)) : emitShortCircuit(b, isAnd, x, code, y);
    return computedValue(boolType, node, latestPhase([left, right]));
  } finally {
    context.isEvaluating = isEvaluating;
  }
}

function checkLink(context: Context, link: Link, base: Value): Value {
  if (link.kind === 'member') return checkMember(context, link, base);
  if (link.kind === 'index') return checkIndex(context, link, base, checkValue(context, link.second));
  const left = load(context, link.first, base);
  const { text } = link;
  if (text === '&&' || text === '||') return checkShortCircuit(context, link, left);
  return applyBinary(context, link, text, left, checkValue(context, link.second));
}

/** The result may be a reference. */
export function checkExpression(context: Context, expression: Expression): Value {
  if (!isLink(expression)) return checkPrimary(context, expression);
  // A flat sum can be longer than the stack is deep.
  const links = [expression];
  let inner = expression.first;
  for (; isLink(inner); inner = inner.first) links.push(inner);
  let value = checkPrimary(context, inner);
  for (let index = links.length - 1; index >= 0; index--) value = checkLink(context, links[index], value);
  return value;
}

/** Reads a reference. Any other value stays as it is. */
export function load(context: Context, span: Span, value: Value): Value {
  const { type, node, place } = value;
  if (!node || !isReferenceNode(node)) return value;
  if (type.holds & OPAQUE) return type.kind === 'pointer' ? value : computedValue(type, node);
  if (!isConstructible(type)) {
    const advice = type.holds & ATOMIC ? 'use atomicLoad(&…) on an atomic' : 'read its elements';
    context.reject(span, `${type.name} cannot be read as a whole; ${advice}`);
  }
  refuseLarge(context, span, type);
  const { b } = context;
  b.span = span;
  const loaded = b.load(node);
  return computedValue(type, place?.lanes ? b.swizzle(loaded, place.lanes) : loaded, value.phase);
}

export const checkValue = (context: Context, expression: Expression): Value =>
  load(context, expression, checkExpression(context, expression));
