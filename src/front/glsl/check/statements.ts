// Checks statements and builds their IR. Code that can never run is checked like any other.

import { emitChain, type Link } from '../../../ir/chains.ts';
import { type Block, type Case, type Node, type Procedure, shapeOf } from '../../../ir/module.ts';
import { fit } from '../../../ir/operation.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import { boolType, intType, uintType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { PACK420 } from '../../opengl/availability.ts';
import type { Condition, Expression, StatementOf, StatementSyntax } from '../parse/syntax.ts';
import { makeExpression } from '../parse/syntax.ts';
import type { CheckContext, VariableMeaning } from './context.ts';
import { convert, INT_TO_UINT, promoted } from './conversions.ts';
import { declareVariables, qualify } from './declarations.ts';
import { checkBool, checkConstant, checkExpression, checkValue } from './expressions.ts';
import { declareFunction } from './functions.ts';
import { declareBlock } from './interface-blocks.ts';
import { findType } from './name-lookup.ts';
import { setDefaultPrecision } from './type-syntax.ts';

/** What encloses a statement. `progress` is shared by the whole function. */
interface Flow {
  readonly procedure: Procedure;
  readonly canBreak: boolean;
  readonly canContinue: boolean;
  readonly progress: { hasReturn: boolean };
}

/** Attributes, strings and unknown qualifiers do not parse, so the words of such a statement may say why. */
function adviceOnSyntax({ dialect }: CheckContext, words: readonly string[]): string {
  const sign = words.join('').includes('[[') ? '[[' : words.find((word) => word.endsWith('EXT'));
  return sign ? dialect.adviceOn(sign) : '';
}

/** Checks what may stand both inside and outside a function. */
export function checkDeclaration(context: CheckContext, statement: StatementSyntax): void {
  if (context.vulkan?.declare(statement)) return;
  switch (statement.kind) {
    case 'variables':
      declareVariables(context, statement);
      break;
    case 'function':
      declareFunction(context, statement);
      break;
    case 'block':
      declareBlock(context, statement);
      break;
    case 'precision':
      setDefaultPrecision(context, statement);
      break;
    case 'qualify':
      qualify(context, statement);
      break;
    case 'malformed':
      for (const name of statement.names) context.doubtful.add(name);
      context.report.error(statement.token, statement.message + adviceOnSyntax(context, statement.names));
  }
}

export function checkFunctionBody(
  context: CheckContext,
  procedure: Procedure,
  next: () => StatementSyntax | undefined,
): Block {
  const { b, dialect, scopes } = context;
  const { result, name, span } = procedure;
  const flow: Flow = { procedure, canBreak: false, canContinue: false, progress: { hasReturn: false } };
  return b.body(() => {
    // Only in ES 1.00 may the body hide a parameter.
    if (dialect.version === 100) scopes.enter();
    for (let statement = next(); statement; statement = next()) checkStatement(context, statement, flow);
    if (dialect.version === 100) scopes.leave();
    if (result.kind === 'void') return;
    if (!flow.progress.hasReturn && !context.report.failed)
      dialect.tolerate(span, `'${name}' never returns its ${result.name}; add a 'return'`);
    b.span = span;
    if (b.reachable) b.return(b.zero(result));
  });
}

function checkAll(context: CheckContext, statements: readonly StatementSyntax[], flow: Flow): void {
  for (let index = 0; index < statements.length; index++) checkStatement(context, statements[index], flow);
}

/** Checks a statement, or what stands between its braces, in the present scope. */
function checkContents(context: CheckContext, statement: StatementSyntax, flow: Flow): void {
  if (statement.kind === 'compound') checkAll(context, statement.body, flow);
  else checkStatement(context, statement, flow);
}

function checkNested(context: CheckContext, statement: StatementSyntax, flow: Flow): void {
  context.scopes.enter();
  checkContents(context, statement, flow);
  context.scopes.leave();
}

function checkExpressionStatement(context: CheckContext, expression: Expression): void {
  const { kind, token } = expression;
  // `int;` is a declaration of nothing.
  if (kind !== 'name' || !findType(context, token, context.scopes.lookUp(token.text)))
    checkExpression(context, expression);
}

/** A faulty statement is given up, and checking goes on after it. */
function checkStatement(context: CheckContext, statement: StatementSyntax, flow: Flow): void {
  const { depth } = context.scopes;
  context.b.span = statement.token;
  try {
    switch (statement.kind) {
      case 'expression':
        checkExpressionStatement(context, statement.expression);
        break;
      case 'variables':
        checkDeclaration(context, statement);
        break;
      case 'if':
        checkIf(context, statement, flow);
        break;
      case 'jump':
        checkJump(context, statement, flow);
        break;
      case 'compound':
        checkNested(context, statement, flow);
        break;
      case 'loop':
        checkLoop(context, statement, flow);
        break;
      case 'switch':
        checkSwitch(context, statement, flow);
        break;
      case 'case':
        context.reject(statement.token, `'${statement.token.text}' must stand directly inside a switch`);
        break;
      default:
        checkDeclaration(context, statement);
        break;
    }
  } catch (error) {
    context.recover(error);
    while (context.scopes.depth > depth) context.scopes.leave();
  }
}

function checkTest(context: CheckContext, expression: Expression): Node {
  try {
    return checkBool(context, expression, 'a condition').node;
  } catch (error) {
    context.recover(error);
    // Any bool will do, so that the statements under the condition are checked too.
    return context.b.zero(boolType);
  }
}

function checkIf(context: CheckContext, { token, branches, otherwise }: StatementOf<'if'>, flow: Flow): void {
  const { b } = context;
  const link = (index: number): Link => {
    const { condition, body } = branches[index];
    const test = checkTest(context, condition);
    return { test, accept: b.block(() => checkNested(context, body, flow)), span: index ? condition.token : token };
  };
  emitChain(b, branches.length, link, otherwise && (() => checkNested(context, otherwise, flow)));
}

/** Gives the code that leaves the loop when the condition fails. A variable that it declares goes ahead of the loop. */
function checkExit(context: CheckContext, condition: Condition | undefined, { token }: StatementSyntax): Block {
  const { b } = context;
  if (!condition) return [];
  let code = b.block(() => {
    if (condition.kind === 'variables') declareVariables(context, condition);
    const test = checkTest(
      context,
      condition.kind === 'variables' ? makeExpression('name', condition.declarators[0].name) : condition,
    );
    b.span = token;
    b.if(b.not(test), () => b.jump('break'));
  });
  const declared = condition.kind === 'variables' && context.scopes.own(condition.declarators[0].name.text);
  if (declared && declared.kind === 'variable') code = hoist(context, code, new Set([declared.variable]));
  return code;
}

/** Declares these variables in the open block, and gives `block` with a store in place of each declaration. */
function hoist({ b }: CheckContext, block: Block, variables: ReadonlySet<Variable>): Block {
  for (const variable of variables) b.declare(variable);
  return b.block(() => {
    for (const node of block) {
      if (node.kind !== 'declare' || !variables.has(node.data)) b.splice([node]);
      else if (node.args.length > 0) b.store(b.reference(node.data), node.args[0]);
    }
  });
}

function checkLoop(context: CheckContext, loop: StatementOf<'loop'>, outer: Flow): void {
  const { b } = context;
  const { token, start, condition, step, body } = loop;
  const flow = { ...outer, canBreak: true, canContinue: true };
  context.scopes.enter();
  if (start) checkStatement(context, start, outer);
  const isDo = token.text === 'do';
  const exit = isDo ? [] : checkExit(context, condition, loop);
  const stepCode = b.block(() => step && context.attempt(() => checkExpression(context, step)));
  const bodyCode = b.block(() => {
    b.splice(exit);
    // The body shares its scope with what the header declares.
    if (isDo) checkNested(context, body, flow);
    else checkContents(context, body, flow);
  });
  const ending = isDo ? checkExit(context, condition, loop) : stepCode;
  context.scopes.leave();
  b.span = token;
  b.loop(bodyCode, ending);
}

interface CaseSyntax {
  labels: StatementOf<'case'>[];
  statements: StatementSyntax[];
}

function groupCases(context: CheckContext, body: readonly StatementSyntax[]): CaseSyntax[] {
  const groups: CaseSyntax[] = [];
  for (const statement of body) {
    const last = groups.at(-1);
    if (statement.kind === 'case') {
      if (last?.statements.length === 0) last.labels.push(statement);
      else groups.push({ labels: [statement], statements: [] });
    } else if (last) last.statements.push(statement);
    else {
      if (statement.kind !== 'malformed')
        context.report.error(statement.token, "a switch must start with 'case' or 'default'");
      groups.push({ labels: [], statements: [statement] });
    }
  }
  const last = groups.at(-1);
  if (last?.statements.length === 0)
    context.dialect.tolerate(last.labels[0].token, "the last label has no statement; add 'break;'");
  return groups;
}

function checkSelector(context: CheckContext, expression: Expression): Node {
  const { type, node } = promoted(context, checkValue(context, expression));
  if (type !== intType && type !== uintType)
    context.reject(expression.token, `a switch takes an int or a uint, not ${type.name}`);
  return node;
}

function checkLabel(context: CheckContext, { token, value }: StatementOf<'case'>, selector: Node): number | 'default' {
  if (!value) return 'default';
  const label = promoted(context, checkConstant(context, value));
  if (!label.constant || (label.type !== intType && label.type !== uintType))
    context.reject(value.token, 'a case label must be a constant int or uint');
  if (label.type !== selector.type)
    context.dialect.expect(INT_TO_UINT, token, `${label.type.name} labels in a switch on ${selector.type.name}`);
  return Number(fit[shapeOf(selector).scalar](lanesOf(label.node)[0]));
}

function checkSwitch(
  context: CheckContext,
  { token, selector: expression, body }: StatementOf<'switch'>,
  outer: Flow,
): void {
  const { b } = context;
  const flow = { ...outer, canBreak: true };
  context.dialect.require('130 300', token, "'switch'");
  const selector = context.attempt(() => checkSelector(context, expression));
  const seen = new Set<number | 'default'>();
  const checkCase = ({ labels, statements }: CaseSyntax): Case & { locals: [VariableMeaning, number][] } => {
    const values: number[] = [];
    for (const label of labels) {
      const value = selector && context.attempt(() => checkLabel(context, label, selector));
      if (value === undefined) continue;
      if (seen.has(value)) context.report.error(label.token, `this switch already has the label ${value}`);
      seen.add(value);
      if (value !== 'default') values.push(value);
    }
    const code = b.block(() => checkAll(context, statements, flow));
    const locals = statements
      .flatMap((statement) => (statement.kind === 'variables' ? statement.declarators : []))
      .map(({ name }) => context.scopes.own(name.text))
      .filter((meaning) => meaning?.kind === 'variable');
    return {
      values,
      isDefault: labels.some(({ value }) => !value),
      body: code,
      locals: locals.map((local) => [local, local.uses]),
    };
  };
  context.scopes.enter();
  const checked = groupCases(context, body).map(checkCase);
  context.scopes.leave();
  b.span = token;
  const cases = checked.map(({ values, isDefault, body: code, locals }) => {
    const usedLater = new Set(locals.filter(([local, uses]) => local.uses > uses).map(([{ variable }]) => variable));
    return { values, isDefault, body: usedLater.size > 0 ? hoist(context, code, usedLater) : code };
  });
  if (selector) b.switch(selector, cases);
}

function checkJump(context: CheckContext, { token, value }: StatementOf<'jump'>, flow: Flow): void {
  const { b } = context;
  const { text } = token;
  const { name, result } = flow.procedure;
  if (text === 'break' && !flow.canBreak) context.reject(token, "'break' must stand in a loop or a switch");
  if (text === 'continue' && !flow.canContinue) context.reject(token, "'continue' must stand in a loop");
  if (text === 'discard' && context.stage !== 'fragment') context.reject(token, "only a fragment shader can 'discard'");
  if (text === 'break' || text === 'continue' || text === 'discard') {
    b.jump(text);
    return;
  }
  flow.progress.hasReturn = true;
  if (!value !== (result.kind === 'void'))
    context.reject(token, `'${name}' must return ${value ? 'no value' : `a value of type ${result.name}`}`);
  const given = value && checkValue(context, value);
  const returned = given && convert(context, token, given, result, `return from '${name}'`, PACK420);
  b.span = token;
  b.return(returned?.node);
}
