// Checks an expression and builds its IR, with operands evaluated from left to right.

import { emitChain, type Link, LONGEST_CHAIN } from '../../../ir/chains.ts';
import { limits } from '../../../ir/limits.ts';
import type { Block, Node } from '../../../ir/module.ts';
import { bitsOf, isLong, isSigned } from '../../../ir/scalars.ts';
import { emitShortCircuit, isCheap } from '../../../ir/short-circuit.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import { boolType, intType, isScalarOrVector, numericType, uintType, voidType } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { ARRAY_VALUES } from '../../opengl/availability.ts';
import { SCALAR_NEEDS } from '../dialect/keywords.ts';
import type { Expression, ExpressionOf, Token } from '../parse/syntax.ts';
import { losesDigits, readLiteral } from '../preprocess/literals.ts';
import { checkCall } from './calls.ts';
import { type CheckContext, type Term, valueTerm } from './context.ts';
import { convert, promoted, resultOf, unify } from './conversions.ts';
import { applyBinary, applyUnary } from './operators.ts';
import { allowReading, checkField, checkIndex, checkName, checkWritable, loadValue, store } from './places.ts';
import { adviseOnInnerArrays } from './type-syntax.ts';

/** The result may be a reference, which `loadValue` turns into a value. */
export function checkExpression(context: CheckContext, expression: Expression): Term {
  const { b } = context;
  const { token } = expression;
  b.span = token;
  if (expression.kind === 'name') return checkName(context, token);
  if (expression.kind === 'number') return context.literals.get(token.text) ?? checkNumber(context, token);
  if (b.nodeCount > limits.operations)
    context.report.fail(token, `the shader has more than the limit of ${limits.operations} operations`);
  switch (expression.kind) {
    case 'binary':
      if (expression.first.kind === 'binary') return checkChain(context, expression);
      return checkBinary(context, expression, checkExpression(context, expression.first));
    case 'field':
      return checkField(context, checkExpression(context, expression.first), token);
    case 'assign':
      return checkAssignment(context, expression);
    case 'call':
      return context.vulkan?.checkCall(expression) ?? checkCall(context, expression);
    case 'index': {
      const base = checkExpression(context, expression.first);
      const index = expression.second ?? context.reject(token, 'expected an index');
      return checkIndex(context, token, base, checkValue(context, index));
    }
    case 'conditional':
      return checkConditional(context, expression);
    default:
      return checkUnary(context, expression);
  }
}

export function checkValue(context: CheckContext, expression: Expression): Term {
  return loadValue(context, expression.token, checkExpression(context, expression));
}

function requireBool(context: CheckContext, token: Token, operand: Term, role: string): Term {
  const { type } = operand;
  if (type === boolType) return operand;
  const advice =
    type.kind === 'vector' && type.scalar === 'bool'
      ? '; use any() or all()'
      : type.kind === 'scalar'
        ? '; compare it with zero'
        : '';
  context.reject(token, `${role} must be a bool, not ${type.name}${advice}`);
}

export function checkBool(context: CheckContext, expression: Expression, role: string): Term {
  return requireBool(context, expression.token, checkValue(context, expression), role);
}

/** For a place that needs a constant. The caller reports a value that is none. */
export function checkConstant(context: CheckContext, expression: Expression): Term {
  const check = (): Term => checkValue(context, expression);
  return context.vulkan?.asConstant(check) ?? check();
}

export function constantInteger(context: CheckContext, expression: Expression, role: string): number {
  const { effects } = context;
  const { type, node, constant } = promoted(context, checkConstant(context, expression));
  if (type !== intType && type !== uintType)
    context.reject(expression.token, `${role} must be an int or a uint, not ${type.name}`);
  if (!constant || context.effects !== effects)
    context.reject(expression.token, `${role} must be a constant expression`);
  return Number(lanesOf(node)[0]);
}

function checkNumber(context: CheckContext, token: Token): Term {
  const { b, dialect, report } = context;
  const { text } = token;
  const { scalar, value, suffix } =
    readLiteral(text) ?? context.reject(token, `'${text}' is not a number; write it like 1, 1u, 0x1F, 1.0 or 1e-3`);
  if (suffix && scalar === 'float') dialect.expect('120 300', token, `the suffix '${suffix}'`);
  else if (suffix) dialect.require(SCALAR_NEEDS[scalar], token, `the suffix '${suffix}'`);
  const type = numericType(scalar);
  if (typeof value === 'number') {
    const operand = valueTerm(b.literal(type, value), true);
    // The suffix 'f' says that a float is meant.
    if (scalar === 'float' && !suffix && losesDigits(text, value)) return resultOf(operand.node, true, token);
    if (!suffix) context.literals.set(text, operand);
    return operand;
  }
  const width = BigInt(bitsOf(scalar));
  if (value > 1n << (width - 1n)) {
    const message = `${text} does not fit in ${type.name}`;
    if (value >> width && dialect.has('130 300'))
      report.error(token, `${message}${width === 32n ? "; a 64-bit literal ends in 'l' or 'ul'" : ''}`);
    else if (value >> width || (isSigned(scalar) && text[0] !== '0'))
      report.warn(token, `${message}, so it wraps around`);
  }
  return valueTerm(b.literal(type, isLong(scalar) ? value : value & 0xffffffffn), true);
}

function checkUnary(context: CheckContext, { kind, token, first: operand }: ExpressionOf<'prefix' | 'postfix'>): Term {
  const target = checkExpression(context, operand);
  const before = loadValue(context, operand.token, target);
  const after = applyUnary(context, token, before);
  if (token.text.length === 1) return after;
  checkWritable(context, token, target);
  store(context, target, after.node);
  return kind === 'prefix' ? after : before;
}

function checkAssignment(context: CheckContext, { token, first: left, second: right }: ExpressionOf<'assign'>): Term {
  const target = checkExpression(context, left);
  let value = checkValue(context, right);
  checkWritable(context, left.token, target);
  if (target.type.kind === 'array') context.dialect.require(ARRAY_VALUES, token, 'assignment of whole arrays');
  else if (target.type.kind === 'struct') adviseOnInnerArrays(context, token, target.type, 'assignment of');
  context.b.span = token;
  if (token.text !== '=') {
    if (context.dialect.isVulkan) allowReading(context, left.token, target);
    value = applyBinary(context, token, loadValue(context, left.token, target), value);
  }
  const { node } = value.type === target.type ? value : convert(context, token, value, target.type, 'assign this');
  store(context, target, node);
  return valueTerm(node);
}

/** A sum of thousands of terms leans to the left, so that side is walked in a loop. */
function checkChain(context: CheckContext, expression: ExpressionOf<'binary'>): Term {
  const links = [expression];
  let { first } = expression;
  for (; first.kind === 'binary'; first = first.first) links.push(first);
  let result = checkExpression(context, first);
  for (let index = links.length - 1; index >= 0; index--) result = checkBinary(context, links[index], result);
  return result;
}

/** Takes the left operand already checked. */
function checkBinary(context: CheckContext, { token, first, second }: ExpressionOf<'binary'>, left: Term): Term {
  const { text } = token;
  if (text === ',') return checkSequence(context, left, second);
  const value = loadValue(context, first.token, left);
  if (text === '&&' || text === '||') return checkLogical(context, token, value, second);
  return applyBinary(context, token, value, checkValue(context, second));
}

function checkMaybeVoid(context: CheckContext, expression: Expression): Term {
  const operand = checkExpression(context, expression);
  return operand.type === voidType ? operand : loadValue(context, expression.token, operand);
}

function checkSequence(context: CheckContext, left: Term, right: Expression): Term {
  const result = checkMaybeVoid(context, right);
  return { ...result, constant: left.constant && result.constant && context.dialect.has('110-420 100-100') };
}

interface Arm {
  code: Block;
  value: Term;
}

/** Checks an operand that may not run, and keeps its code apart. */
function checkArm(context: CheckContext, check: () => Term): Arm {
  let value: Term | undefined;
  const code = context.b.block(() => {
    value = check();
  });
  return { code, value: value as Term };
}

function storing({ b }: CheckContext, { code, value }: Arm, result: Node): Block {
  return b.block(() => {
    b.splice(code);
    b.store(result, value.node);
  });
}

function checkLogical(context: CheckContext, token: Token, left: Term, right: Expression): Term {
  const { b } = context;
  const role = `an operand of '${token.text}'`;
  const isAnd = token.text === '&&';
  const { node } = requireBool(context, token, left, role);
  const arm = checkArm(context, () => checkBool(context, right, role));
  const constant = left.constant && arm.value.constant;
  b.span = token;
  return valueTerm(emitShortCircuit(b, isAnd, node, arm.code, arm.value.node), constant);
}

/** Brings the results of one `?:` to one type. */
function unifyArms(context: CheckContext, token: Token, accept: Arm, reject: Arm): void {
  if (accept.value.type === reject.value.type) return;
  // At most one arm is converted, and the conversion runs with it.
  let values: Term[] = [];
  const conversion = context.b.block(() => {
    values = unify(context, token, accept.value, reject.value, '?:');
  });
  if (values[0].type !== values[1].type)
    context.reject(
      token,
      `the results of '?:' must have one type, not ${accept.value.type.name} and ${reject.value.type.name}`,
    );
  [accept, reject].forEach((arm, index) => {
    if (arm.value !== values[index]) Object.assign(arm, { code: arm.code.concat(conversion), value: values[index] });
  });
}

const CONDITION = "the condition of '?:'";

/** A lookup such as `k == 0 ? a : k == 1 ? b : …` can have hundreds of links, which must not all nest. */
function checkLongConditional(context: CheckContext, links: readonly ExpressionOf<'conditional'>[]): Term {
  const { b } = context;
  const tests: Arm[] = [];
  const results: Arm[] = [];
  for (const { first: condition, second: accept } of links) {
    tests.push(checkArm(context, () => checkBool(context, condition, CONDITION)));
    results.push(checkArm(context, () => checkMaybeVoid(context, accept)));
  }
  const last = checkArm(context, () => checkMaybeVoid(context, links[links.length - 1].third));
  results.push(last);
  // Each link converts its own result, or else the results of all the links after it.
  for (let index = links.length - 1; index >= 0; index--) {
    const { token } = links[index];
    const { type } = last.value;
    b.span = token;
    unifyArms(context, token, results[index], last);
    if (last.value.type === type) continue;
    for (const later of results.slice(index + 1)) unifyArms(context, token, results[index], later);
  }
  const { type } = last.value;
  if (type.kind === 'array') context.dialect.require(ARRAY_VALUES, links[0].token, "whole arrays in '?:'");
  const open = tests.findIndex(({ value: { node } }) => node.kind !== 'constant' || node.data[0]);
  if (open < 0 || tests[open].value.node.kind === 'constant') {
    const taken = results[open < 0 ? links.length : open];
    for (const { code } of [...(open < 0 ? tests : tests.slice(0, open + 1)), taken]) b.splice(code);
    return { ...taken.value, constant: [...tests, ...results].every(({ value }) => value.constant) };
  }
  const chosen = type === voidType ? undefined : b.temporary('chosen', type);
  const taking = (result: Arm): Block => (chosen ? storing(context, result, chosen) : result.code);
  const link = (index: number): Link => {
    b.splice(tests[index].code);
    return { test: tests[index].value.node, accept: taking(results[index]), span: links[index].token };
  };
  emitChain(b, links.length, link, () => b.splice(taking(last)));
  return chosen ? valueTerm(b.load(chosen)) : last.value;
}

function checkConditional(context: CheckContext, operands: ExpressionOf<'conditional'>): Term {
  const { b } = context;
  const { token } = operands;
  const links = [operands];
  for (let next = operands.third; next.kind === 'conditional'; next = next.third) links.push(next);
  if (links.length > LONGEST_CHAIN) return checkLongConditional(context, links);
  const condition = checkBool(context, operands.first, CONDITION);
  const accept = checkArm(context, () => checkMaybeVoid(context, operands.second));
  const reject = checkArm(context, () => checkMaybeVoid(context, operands.third));
  b.span = token;
  unifyArms(context, token, accept, reject);
  const { type } = accept.value;
  if (type.kind === 'array') context.dialect.require(ARRAY_VALUES, token, "whole arrays in '?:'");
  adviseOnInnerArrays(context, token, type, "'?:' between");
  if (type === voidType) {
    b.branch(condition.node, accept.code, reject.code);
    return accept.value;
  }
  if (condition.node.kind === 'constant') {
    const { code, value } = condition.node.data[0] ? accept : reject;
    b.splice(code);
    return valueTerm(value.node, condition.constant && accept.value.constant && reject.value.constant);
  }
  if (isScalarOrVector(type) && isCheap(accept.code) && isCheap(reject.code)) {
    b.splice(accept.code);
    b.splice(reject.code);
    b.span = using(token, 'operator', '?:', [type]);
    const chosen = b.select(condition.node, accept.value.node, reject.value.node);
    b.span = token;
    return valueTerm(chosen);
  }
  const result = b.temporary('chosen', type);
  b.branch(condition.node, storing(context, accept, result), storing(context, reject, result));
  return valueTerm(b.load(result));
}
