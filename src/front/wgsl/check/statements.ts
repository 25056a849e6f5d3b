// Checks statements and emits their code. The parser has resolved every name, so a block needs no scope, and code that
// can never run is checked like any other before the Builder drops it.

import { emitChain, type Link } from '../../../ir/chains.ts';
import { demote } from '../../../ir/intrinsics.ts';
import { limits } from '../../../ir/limits.ts';
import type { Block, Case, Node } from '../../../ir/module.ts';
import type { Lane } from '../../../ir/operation.ts';
import * as ir from '../../../ir/types.ts';
import type {
  BlockStatement,
  Expression,
  IfStatement,
  ReturnStatement,
  Statement,
  SwitchStatement,
} from '../parse/syntax.ts';
import { checkAssignment, checkIncrement } from './assignments.ts';
import { checkCall } from './calls.ts';
import type { Context } from './context.ts';
import { concreteType, convert, converts } from './conversions.ts';
import { checkAssertion, declareValue } from './declarations.ts';
import { checkValue } from './expressions.ts';
import { checkFor, checkLoop } from './loops.ts';
import { checkEarlyValue, requireInteger } from './sizes.ts';
import { type NumericType, numericType, type Type, voidType } from './types.ts';
import { CONSTANT } from './value.ts';

/** After an error it gives any bool, so that the code which the condition guards is still checked. */
export function checkCondition(context: Context, condition: Expression): Node {
  try {
    return context.nodeOf(
      convert(context, condition, checkValue(context, condition), numericType('bool'), 'a condition'),
    );
  } catch (error) {
    context.recover(error);
    return context.b.zero(ir.boolType);
  }
}

function checkIf(context: Context, { clauses, otherwise }: IfStatement, result: Type): void {
  const { b } = context;
  const link = (index: number): Link => {
    const clause = clauses[index];
    const test = checkCondition(context, clause.condition);
    return { test, accept: b.block(() => checkBlock(context, clause.body, result)), span: clause };
  };
  emitChain(b, clauses.length, link, otherwise && (() => checkBlock(context, otherwise, result)));
}

function checkSwitch(context: Context, statement: SwitchStatement, result: Type): void {
  const { b } = context;
  const { clauses } = statement;
  const selector = checkValue(context, statement.selector);
  requireInteger(context, statement.selector, selector, "the selector of 'switch'");
  const labels = clauses.map(({ selectors }) =>
    selectors.map((label) => checkEarlyValue(context, label, 'a case', CONSTANT)),
  );
  const common = labels.flat().find(({ type }) => type !== selector.type && converts(selector.type, type)) ?? selector;
  const type = concreteType(common.type) as NumericType;
  requireInteger(context, statement.selector, common, 'a case');
  const chooser = context.nodeOf(convert(context, statement.selector, selector, type));
  // The IR switches on words, so a 64-bit selector becomes the number of the clause that it chooses.
  const isWide = type.size > 4;
  let word: Node = isWide ? b.literal(ir.intType, -1) : chooser;
  const seen = new Set<Lane>();
  const cases = clauses.map(({ selectors, isDefault, body }, clause): Case => {
    const lanes = selectors.map((label, index) => {
      const lane = (convert(context, label, labels[clause][index], type, 'a case').lanes as Lane[])[0];
      if (seen.has(lane)) context.report.error(label, `this 'switch' has the case ${lane} already; keep one of them`);
      seen.add(lane);
      if (isWide) word = b.select(b.equal(chooser, lane), b.literal(ir.intType, clause), word);
      return lane as number;
    });
    const code: Block = b.block(() => {
      checkBlock(context, body, result);
      b.jump('break');
    });
    return { values: isWide && lanes.length > 0 ? [clause] : lanes, isDefault, body: code };
  });
  b.span = statement;
  b.switch(word, cases);
}

function checkReturn(context: Context, statement: ReturnStatement, result: Type): void {
  const { value } = statement;
  if (value && result === voidType)
    context.reject(value, "this function has no return type; add one with '->', or return no value");
  if (!value && result !== voidType)
    context.reject(statement, `this function must return ${result.name}; give 'return' a value`);
  const returned = value && convert(context, value, checkValue(context, value), result, 'the returned value');
  context.b.span = statement;
  context.b.return(returned && context.nodeOf(returned));
}

function dispatch(context: Context, statement: Statement, result: Type): unknown {
  switch (statement.kind) {
    case 'assign':
      return checkAssignment(context, statement);
    case 'increment':
      return checkIncrement(context, statement);
    case 'call':
      return checkCall(context, statement, true);
    case 'block':
      return checkBlock(context, statement, result);
    case 'if':
      return checkIf(context, statement, result);
    case 'switch':
      return checkSwitch(context, statement, result);
    case 'for':
      return checkFor(context, statement, result);
    case 'loop':
      return checkLoop(context, statement, result);
    case 'return':
      return checkReturn(context, statement, result);
    case 'break':
    case 'continue':
      return context.b.jump(statement.kind);
    case 'discard':
      return context.b.intrinsic(demote, ir.voidType, []);
    case 'const_assert':
      return checkAssertion(context, statement);
    default:
      return declareValue(context, statement);
  }
}

/** `result` is the type that the function returns. */
export function checkStatement(context: Context, statement: Statement, result: Type): void {
  context.b.span = statement;
  try {
    dispatch(context, statement, result);
  } catch (error) {
    context.recover(error);
  }
  if (context.b.nodeCount > limits.operations)
    context.report.fail(
      statement,
      `the shader has more than the limit of ${limits.operations} operations; split it up`,
    );
}

export function checkBlock(context: Context, { statements }: BlockStatement, result: Type): void {
  for (let index = 0; index < statements.length; index++) checkStatement(context, statements[index], result);
}
