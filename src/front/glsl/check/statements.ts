// Checks statements and builds their IR. Code that can never run is checked like any other.

import { type Block, type Case, type Node, type Procedure, shapeOf } from '../../../ir/module.ts';
import { fit } from '../../../ir/operation.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import { boolType, intType, uintType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { PACK420 } from '../../opengl/availability.ts';
import type { Condition, Expression, Statement, StatementOf } from '../parse/syntax.ts';
import { emitChain, type Link } from './chains.ts';
import type { Context, VariableMeaning } from './context.ts';
import { convert, INT_TO_UINT } from './conversions.ts';
import { declareVariables, qualify } from './declarations.ts';
import { checkBool, checkExpression, checkValue } from './expressions.ts';
import { declareFunction } from './functions.ts';
import { declareBlock } from './interface-blocks.ts';
import { findType } from './names.ts';
import { setDefaultPrecision } from './type-syntax.ts';

/** What encloses a statement. `progress` is shared by the whole function. */
interface Flow {
  readonly procedure: Procedure;
  readonly canBreak: boolean;
  readonly canContinue: boolean;
  readonly progress: { hasReturn: boolean };
}

/** Checks what may stand both inside and outside a function. */
export function checkDeclaration(context: Context, statement: Statement): void {
  if (statement.kind === 'variables') declareVariables(context, statement);
  else if (statement.kind === 'function') declareFunction(context, statement);
  else if (statement.kind === 'block') declareBlock(context, statement);
  else if (statement.kind === 'precision') setDefaultPrecision(context, statement);
  else if (statement.kind === 'qualify') qualify(context, statement);
  else if (statement.kind === 'malformed') {
    for (const name of statement.names) context.doubtful.add(name);
    context.report.error(statement.token, statement.message);
  }
}

export function checkFunctionBody(context: Context, procedure: Procedure, body: readonly Statement[]): Block {
  const { b, dialect } = context;
  const { result, name, span } = procedure;
  const flow: Flow = { procedure, canBreak: false, canContinue: false, progress: { hasReturn: false } };
  return b.body(() => {
    // Only in ES 1.00 may the body hide a parameter.
    if (dialect.version === 100) context.scoped(() => checkAll(context, body, flow));
    else checkAll(context, body, flow);
    if (result.kind === 'void') return;
    if (!flow.progress.hasReturn && !context.report.failed)
      dialect.tolerate(span, `'${name}' never returns its ${result.name}; add a 'return'`);
    b.span = span;
    if (b.reachable) b.return(b.zero(result));
  });
}

function checkAll(context: Context, statements: readonly Statement[], flow: Flow): void {
  for (const statement of statements) context.attempt(() => checkStatement(context, statement, flow));
}

const contentsOf = (statement: Statement): Statement[] =>
  statement.kind === 'compound' ? statement.body : [statement];

function checkNested(context: Context, statement: Statement, flow: Flow): void {
  context.scoped(() => checkAll(context, contentsOf(statement), flow));
}

function checkExpressionStatement(context: Context, expression: Expression): void {
  const { kind, token } = expression;
  // `int;` is a declaration of nothing.
  if (kind !== 'name' || !findType(context, token, context.lookUp(token.text))) checkExpression(context, expression);
}

function checkStatement(context: Context, statement: Statement, flow: Flow): void {
  context.b.span = statement.token;
  if (statement.kind === 'expression') checkExpressionStatement(context, statement.expression);
  else if (statement.kind === 'compound') checkNested(context, statement, flow);
  else if (statement.kind === 'if') checkIf(context, statement, flow);
  else if (statement.kind === 'loop') context.scoped(() => checkLoop(context, statement, flow));
  else if (statement.kind === 'switch') checkSwitch(context, statement, flow);
  else if (statement.kind === 'jump') checkJump(context, statement, flow);
  else if (statement.kind === 'case')
    context.reject(statement.token, `'${statement.token.text}' must stand directly inside a switch`);
  else checkDeclaration(context, statement);
}

/** After an error any bool will do, so that the statements under the condition are checked too. */
const checkTest = (context: Context, expression: Expression): Node =>
  context.attempt(() => checkBool(context, expression, 'a condition').node) ?? context.b.zero(boolType);

function checkIf(context: Context, { token, branches, otherwise }: StatementOf<'if'>, flow: Flow): void {
  const { b } = context;
  const link = (index: number): Link => {
    const { condition, body } = branches[index];
    const test = checkTest(context, condition);
    return { test, accept: b.block(() => checkNested(context, body, flow)), span: index ? condition.token : token };
  };
  emitChain(b, branches.length, link, () => otherwise && checkNested(context, otherwise, flow));
}

/** Gives the code that leaves the loop when the condition fails. A variable that it declares goes ahead of the loop. */
function checkExit(context: Context, condition: Condition | undefined, { token }: Statement): Block {
  const { b } = context;
  if (!condition) return [];
  let code = b.block(() => {
    if (condition.kind === 'variables') declareVariables(context, condition);
    const test = checkTest(
      context,
      condition.kind === 'variables' ? { kind: 'name', token: condition.declarators[0].name } : condition,
    );
    b.span = token;
    b.if(b.not(test), () => b.jump('break'));
  });
  const declared = condition.kind === 'variables' && context.scope.get(condition.declarators[0].name.text);
  if (declared && declared.kind === 'variable') code = hoist(context, code, new Set([declared.variable]));
  return code;
}

/** Declares these variables in the open block, and gives `block` with a store in place of each declaration. */
function hoist({ b }: Context, block: Block, variables: ReadonlySet<Variable>): Block {
  for (const variable of variables) b.declare(variable);
  return b.block(() => {
    for (const node of block) {
      if (node.kind !== 'declare' || !variables.has(node.data)) b.splice([node]);
      else if (node.args.length > 0) b.store(b.reference(node.data), node.args[0]);
    }
  });
}

function checkLoop(context: Context, loop: StatementOf<'loop'>, outer: Flow): void {
  const { b } = context;
  const { token, start, condition, step, body } = loop;
  const flow = { ...outer, canBreak: true, canContinue: true };
  if (start) checkAll(context, [start], outer);
  const isDo = token.text === 'do';
  const exit = isDo ? [] : checkExit(context, condition, loop);
  const stepCode = b.block(() => step && context.attempt(() => checkExpression(context, step)));
  const bodyCode = b.block(() => {
    b.splice(exit);
    // The body shares its scope with what the header declares.
    if (isDo) checkNested(context, body, flow);
    else checkAll(context, contentsOf(body), flow);
  });
  const ending = isDo ? checkExit(context, condition, loop) : stepCode;
  b.span = token;
  b.loop(bodyCode, ending);
}

interface CaseSyntax {
  labels: StatementOf<'case'>[];
  statements: Statement[];
}

function groupCases(context: Context, body: readonly Statement[]): CaseSyntax[] {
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

function checkSelector(context: Context, expression: Expression): Node {
  const { type, node } = checkValue(context, expression);
  if (type !== intType && type !== uintType)
    context.reject(expression.token, `a switch takes an int or a uint, not ${type.name}`);
  return node;
}

function checkLabel(context: Context, { token, value }: StatementOf<'case'>, selector: Node): number | 'default' {
  if (!value) return 'default';
  const label = checkValue(context, value);
  if (!label.constant || (label.type !== intType && label.type !== uintType))
    context.reject(value.token, 'a case label must be a constant int or uint');
  if (label.type !== selector.type)
    context.dialect.expect(INT_TO_UINT, token, `${label.type.name} labels in a switch on ${selector.type.name}`);
  return Number(fit[shapeOf(selector).scalar](lanesOf(label.node)[0]));
}

function checkSwitch(
  context: Context,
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
      .map(({ name }) => context.scope.get(name.text))
      .filter((meaning) => meaning?.kind === 'variable');
    return {
      values,
      isDefault: labels.some(({ value }) => !value),
      body: code,
      locals: locals.map((local) => [local, local.uses]),
    };
  };
  const checked = context.scoped(() => groupCases(context, body).map(checkCase));
  b.span = token;
  const cases = checked.map(({ values, isDefault, body: code, locals }) => {
    const usedLater = new Set(locals.filter(([local, uses]) => local.uses > uses).map(([{ variable }]) => variable));
    return { values, isDefault, body: usedLater.size > 0 ? hoist(context, code, usedLater) : code };
  });
  if (selector) b.switch(selector, cases);
}

function checkJump(context: Context, { token, value }: StatementOf<'jump'>, flow: Flow): void {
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
