// Checks an expression and builds its IR, with operands evaluated from left to right.

import { limits } from '../../../ir/limits.ts';
import type { Block, Node } from '../../../ir/module.ts';
import { isLong } from '../../../ir/scalars.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import { boolType, intType, isScalarOrVector, numericType, uintType, voidType } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { ARRAY_VALUES } from '../../opengl/availability.ts';
import { SCALAR_NEEDS } from '../dialect/keywords.ts';
import { type Expression, type ExpressionOf, LONGEST_CHAIN } from '../parse/syntax.ts';
import type { Token } from '../preprocess/lexer.ts';
import { losesDigits, readLiteral } from '../preprocess/literals.ts';
import { checkCall } from './calls.ts';
import { emitChain, type Link } from './chains.ts';
import { type Context, type Operand, valueOperand } from './context.ts';
import { convert, unify } from './conversions.ts';
import { applyBinary, applyUnary } from './operators.ts';
import { checkField, checkIndex, checkName, checkWritable, load, store } from './places.ts';
import { adviseOnInnerArrays } from './type-syntax.ts';

/** The most nodes that may be computed needlessly to save a branch. */
const MOST_SPECULATED = 12;
const PURE = new Set(['operation', 'load', 'swizzle', 'construct', 'extract']);

/** The result may be a reference, which `load` turns into a value. */
export function checkExpression(context: Context, expression: Expression): Operand {
  const { token } = expression;
  if (context.b.nodeCount > limits.operations)
    context.report.fail(token, `the shader has more than the limit of ${limits.operations} operations`);
  context.b.span = token;
  switch (expression.kind) {
    case 'number':
      return checkNumber(context, token);
    case 'name':
      if (token.text !== 'true' && token.text !== 'false') return checkName(context, token);
      return valueOperand(context.b.literal(boolType, token.text === 'true'), true);
    case 'field':
      return checkField(context, checkExpression(context, expression.base), token);
    case 'index': {
      const base = checkExpression(context, expression.base);
      return checkIndex(
        context,
        token,
        base,
        checkValue(context, expression.index ?? context.reject(token, 'expected an index')),
      );
    }
    case 'call':
      return checkCall(context, expression);
    case 'binary':
      return checkChain(context, expression);
    case 'assign':
      return checkAssignment(context, expression);
    case 'conditional':
      return checkConditional(context, expression);
    default:
      return checkUnary(context, expression);
  }
}

export function checkValue(context: Context, expression: Expression): Operand {
  return load(context, expression.token, checkExpression(context, expression));
}

function requireBool(context: Context, token: Token, operand: Operand, role: string): Operand {
  const { type } = operand;
  const advice = type.name.startsWith('bvec')
    ? '; use any() or all()'
    : type.kind === 'scalar'
      ? '; compare it with zero'
      : '';
  return type === boolType ? operand : context.reject(token, `${role} must be a bool, not ${type.name}${advice}`);
}

export function checkBool(context: Context, expression: Expression, role: string): Operand {
  return requireBool(context, expression.token, checkValue(context, expression), role);
}

export function constantInteger(context: Context, expression: Expression, role: string): number {
  const { effects } = context;
  const { type, node, constant } = checkValue(context, expression);
  if (type !== intType && type !== uintType)
    context.reject(expression.token, `${role} must be an int or a uint, not ${type.name}`);
  if (!constant || context.effects !== effects)
    context.reject(expression.token, `${role} must be a constant expression`);
  return Number(lanesOf(node)[0]);
}

function checkNumber(context: Context, token: Token): Operand {
  const { b, dialect, report } = context;
  const { text } = token;
  const { scalar, value, suffix } =
    readLiteral(text) ?? context.reject(token, `'${text}' is not a number; write it like 1, 1u, 0x1F, 1.0 or 1e-3`);
  if (suffix && scalar === 'float') dialect.expect('120 300', token, `the suffix '${suffix}'`);
  else if (suffix) dialect.require(SCALAR_NEEDS[scalar], token, `the suffix '${suffix}'`);
  const type = numericType(scalar);
  if (typeof value === 'number') {
    const operand = valueOperand(b.literal(type, value), true);
    // The suffix 'f' says that a float is meant.
    return scalar === 'float' && !suffix && losesDigits(text, value) ? { ...operand, roundedLiteral: token } : operand;
  }
  if (value > 0x80000000n) {
    const width = isLong(scalar) ? 64n : 32n;
    const message = `${text} does not fit in ${type.name}`;
    if (value >> width && dialect.has('130 300'))
      report.error(token, `${message}${width === 32n ? "; a 64-bit literal ends in 'l' or 'ul'" : ''}`);
    else if (value >> width || (scalar[0] === 'i' && text[0] !== '0' && value > 1n << (width - 1n)))
      report.warn(token, `${message}, so it wraps around`);
  }
  return valueOperand(b.literal(type, isLong(scalar) ? value : value & 0xffffffffn), true);
}

function checkUnary(context: Context, { kind, token, operand }: ExpressionOf<'prefix' | 'postfix'>): Operand {
  const target = checkExpression(context, operand);
  const before = load(context, operand.token, target);
  const after = applyUnary(context, token, before);
  if (token.text.length === 1) return after;
  checkWritable(context, token, target);
  store(context, target, after.node);
  return kind === 'prefix' ? after : before;
}

function checkAssignment(context: Context, { token, left, right }: ExpressionOf<'assign'>): Operand {
  const target = checkExpression(context, left);
  let value = checkValue(context, right);
  checkWritable(context, left.token, target);
  if (target.type.kind === 'array') context.dialect.require(ARRAY_VALUES, token, 'assignment of whole arrays');
  adviseOnInnerArrays(context, token, target.type, 'assignment of');
  context.b.span = token;
  if (token.text !== '=')
    value = applyBinary(context, token, token.text.slice(0, -1), load(context, left.token, target), value);
  const { node } = convert(context, token, value, target.type, 'assign this');
  store(context, target, node);
  return valueOperand(node);
}

/** A sum of thousands of terms leans to the left, so that side is walked in a loop. */
function checkChain(context: Context, expression: ExpressionOf<'binary'>): Operand {
  const links = [expression];
  let first = expression.left;
  for (; first.kind === 'binary'; first = first.left) links.push(first);
  let result = checkExpression(context, first);
  for (let index = links.length - 1; index >= 0; index--) {
    const { token, left, right } = links[index];
    if (token.text === ',') result = checkSequence(context, result, right);
    else {
      const value = load(context, left.token, result);
      const isLogical = token.text === '&&' || token.text === '||';
      result = isLogical
        ? checkLogical(context, token, value, right)
        : applyBinary(context, token, token.text, value, checkValue(context, right));
    }
  }
  return result;
}

function checkMaybeVoid(context: Context, expression: Expression): Operand {
  const operand = checkExpression(context, expression);
  return operand.type === voidType ? operand : load(context, expression.token, operand);
}

function checkSequence(context: Context, left: Operand, right: Expression): Operand {
  const result = checkMaybeVoid(context, right);
  return { ...result, constant: left.constant && result.constant && context.dialect.has('110-420 100-100') };
}

interface Arm {
  code: Block;
  value: Operand;
}

/** Checks an operand that may not run, and keeps its code apart. */
function checkArm(context: Context, check: () => Operand): Arm {
  let value: Operand | undefined;
  const code = context.b.block(() => {
    value = check();
  });
  return { code, value: value as Operand };
}

const isCheap = ({ code }: Arm): boolean => code.length <= MOST_SPECULATED && code.every(({ kind }) => PURE.has(kind));

function storing({ b }: Context, { code, value }: Arm, result: Node): Block {
  return b.block(() => {
    b.splice(code);
    b.store(result, value.node);
  });
}

function checkLogical(context: Context, token: Token, left: Operand, right: Expression): Operand {
  const { b } = context;
  const role = `an operand of '${token.text}'`;
  const isAnd = token.text === '&&';
  const { node } = requireBool(context, token, left, role);
  const arm = checkArm(context, () => checkBool(context, right, role));
  const constant = left.constant && arm.value.constant;
  b.span = token;
  if (node.kind === 'constant' && !node.data[0] === isAnd) return valueOperand(node, constant);
  if (node.kind === 'constant' || isCheap(arm)) {
    b.splice(arm.code);
    return valueOperand(isAnd ? b.and(node, arm.value.node) : b.or(node, arm.value.node), constant);
  }
  const result = b.temporary(isAnd ? 'both' : 'either', node);
  b.branch(isAnd ? b.load(result) : b.not(b.load(result)), storing(context, arm, result));
  return valueOperand(b.load(result));
}

/** Brings the results of one `?:` to one type. */
function unifyArms(context: Context, token: Token, accept: Arm, reject: Arm): void {
  if (accept.value.type === reject.value.type) return;
  // At most one arm is converted, and the conversion runs with it.
  let values: Operand[] = [];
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
function checkLongConditional(context: Context, links: readonly ExpressionOf<'conditional'>[]): Operand {
  const { b } = context;
  const tests: Arm[] = [];
  const results: Arm[] = [];
  for (const { condition, accept } of links) {
    tests.push(checkArm(context, () => checkBool(context, condition, CONDITION)));
    results.push(checkArm(context, () => checkMaybeVoid(context, accept)));
  }
  const last = checkArm(context, () => checkMaybeVoid(context, links[links.length - 1].reject));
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
  return chosen ? valueOperand(b.load(chosen)) : last.value;
}

function checkConditional(context: Context, operands: ExpressionOf<'conditional'>): Operand {
  const { b } = context;
  const { token } = operands;
  const links = [operands];
  for (let next = operands.reject; next.kind === 'conditional'; next = next.reject) links.push(next);
  if (links.length > LONGEST_CHAIN) return checkLongConditional(context, links);
  const condition = checkBool(context, operands.condition, CONDITION);
  const arms = [operands.accept, operands.reject].map((operand) =>
    checkArm(context, () => checkMaybeVoid(context, operand)),
  );
  const [accept, reject] = arms;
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
    return valueOperand(value.node, condition.constant && accept.value.constant && reject.value.constant);
  }
  if (isScalarOrVector(type) && arms.every(isCheap)) {
    for (const { code } of arms) b.splice(code);
    b.span = using(token, 'operator', '?:', [type]);
    const chosen = b.select(condition.node, accept.value.node, reject.value.node);
    b.span = token;
    return valueOperand(chosen);
  }
  const result = b.temporary('chosen', type);
  b.branch(condition.node, storing(context, accept, result), storing(context, reject, result));
  return valueOperand(b.load(result));
}
