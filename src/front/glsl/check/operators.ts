// The unary and binary operators, on operands that are already loaded.

import type { Builder } from '../../../ir/builder.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import { isReal } from '../../../ir/scalars.ts';
import { boolType, isNumeric, isScalarOrVector, memberCount, type NumericType, range } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { ARRAY_VALUES, INTEGERS } from '../../opengl/availability.ts';
import type { Token } from '../preprocess/lexer.ts';
import type { Context, Operand } from './context.ts';
import { resultOf, unify } from './conversions.ts';
import { adviseOnInnerArrays, measure } from './type-syntax.ts';

const ARITHMETIC = new Map([
  ['+', 'add'],
  ['-', 'subtract'],
  ['*', 'multiply'],
  ['/', 'divide'],
] as const);

const ON_INTEGERS = new Map([
  ['%', 'remainder'],
  ['&', 'and'],
  ['|', 'or'],
  ['^', 'xor'],
  ['<<', 'shiftLeft'],
  ['>>', 'shiftRight'],
] as const);

/** Arrays with more scalars than this are compared in a loop. */
const LONGEST_UNROLLED = 32;

const isInteger = ({ scalar }: NumericType): boolean => scalar !== 'bool' && !isReal(scalar);

/** Applies a lanewise operation column by column, if an operand is a matrix. */
export function columnwise(b: Builder, operands: Node[], apply: (...operands: Node[]) => Node): Node {
  const type = operands.find((operand) => operand.type.kind === 'matrix')?.type;
  if (!type) return apply(...operands);
  const column = (index: number): Node =>
    apply(...operands.map((operand) => (operand.type === type ? b.extract(operand, index) : operand)));
  return b.construct(type, range(memberCount(type)).map(column));
}

function compare(b: Builder, left: Node, right: Node, equal: boolean): Node {
  const { type } = left;
  const combine = (x: Node, y: Node): Node => (equal ? b.and(x, y) : b.or(x, y));
  if (isScalarOrVector(type)) {
    const lanes = equal ? b.equal(left, right) : b.notEqual(left, right);
    return type.kind === 'scalar' ? lanes : equal ? b.all(lanes) : b.any(lanes);
  }
  const isConstant = left.kind === 'constant' && right.kind === 'constant';
  if (type.kind !== 'array' || isConstant || measure(type).scalars <= LONGEST_UNROLLED)
    return range(memberCount(type))
      .map((index) => compare(b, b.extract(left, index), b.extract(right, index), equal))
      .reduce(combine);
  const [first, second] = [b.temporary('left', left), b.temporary('right', right)];
  const result = b.temporary(equal ? 'same' : 'different', b.literal(boolType, equal));
  b.repeat(type.length, (index) => {
    const element = compare(b, b.load(b.access(first, index)), b.load(b.access(second, index)), equal);
    b.store(result, combine(b.load(result), element));
  });
  return b.load(result);
}

function multiplyMatrices(b: Builder, left: Node, right: Node): Node | undefined {
  const [first, second] = [shapeOf(left), shapeOf(right)];
  if (first.kind === 'vector') return first.rows === second.rows ? b.vectorTimesMatrix(left, right) : undefined;
  if (first.columns !== second.rows) return undefined;
  return second.kind === 'vector' ? b.matrixTimesVector(left, right) : b.matrixTimesMatrix(left, right);
}

/** Gives nothing if the operator does not take these types. */
function operate({ b }: Context, operator: string, left: Node, right: Node): Node | undefined {
  const first = left.type;
  const second = right.type;
  if (operator === '==' || operator === '!=')
    return first === second ? compare(b, left, right, operator === '==') : undefined;
  if (operator === '^^') return first === boolType && second === boolType ? b.notEqual(left, right) : undefined;
  if (!isNumeric(first) || !isNumeric(second) || first.scalar === 'bool') return undefined;
  const onIntegers = ON_INTEGERS.get(operator as '%');
  if (onIntegers && !(isInteger(first) && isInteger(second))) return undefined;
  if (onIntegers?.startsWith('shift'))
    return second.rows === 1 || second.rows === first.rows ? b[onIntegers](left, b.convert('uint', right)) : undefined;
  if (first.scalar !== second.scalar) return undefined;

  const hasScalar = first.kind === 'scalar' || second.kind === 'scalar';
  const name = onIntegers ?? ARITHMETIC.get(operator as '+');
  if (!name) {
    if (first.kind !== 'scalar' || second.kind !== 'scalar') return undefined;
    const lesser = operator[0] === '<' ? left : right;
    const greater = operator[0] === '<' ? right : left;
    return operator.length === 1 ? b.less(lesser, greater) : b.lessEqual(lesser, greater);
  }
  if (operator === '*' && !hasScalar && first.columns + second.columns > 2) return multiplyMatrices(b, left, right);
  if (!hasScalar && first !== second) return undefined;
  return first.columns + second.columns > 2
    ? columnwise(b, [left, right], (x, y) => b[name](x, y))
    : b[name](left, right);
}

function advise(operator: string, left: Operand, right: Operand): string {
  const types = [left.type, right.type].filter(isNumeric);
  if (operator === '%' && types.some(({ scalar }) => isReal(scalar))) return '; use mod() for floats';
  if (/^[<>]=?$/.test(operator) && types.some(({ kind }) => kind === 'vector'))
    return '; use lessThan() and its kin for vectors';
  if (/^[&|^]$/.test(operator) && left.type === boolType) return `; use '${operator}${operator}' for bools`;
  return types.length === 2 && left.type !== right.type ? '; convert one of them with a constructor' : '';
}

/** Every binary operator but `&&`, `||` and the comma. `operator` is the token's text, less the `=` of an assignment. */
export function applyBinary(context: Context, token: Token, operator: string, left: Operand, right: Operand): Operand {
  const { b, dialect } = context;
  if (ON_INTEGERS.has(operator as '%') && isNumeric(left.type) && isInteger(left.type))
    dialect.expect(INTEGERS, token, `the operator '${token.text}'`);
  if (left.type.kind === 'array') dialect.require(ARRAY_VALUES, token, 'operators on whole arrays');
  adviseOnInnerArrays(context, token, left.type, 'operators on');
  b.span = using(token, 'operator', token.text, [left.type, right.type]);
  const { 0: first, 1: second } =
    left.type === right.type || operator === '<<' || operator === '>>'
      ? [left, right]
      : unify(context, token, left, right, token.text);
  const node =
    operate(context, operator, first.node, second.node) ??
    context.reject(
      token,
      `'${token.text}' cannot take ${left.type.name} and ${right.type.name}${advise(operator, left, right)}`,
    );
  b.span = token;
  return resultOf(node, left.constant && right.constant, left.roundedLiteral ?? right.roundedLiteral);
}

/** For `++` and `--` this gives the new value, and stores nothing. */
export function applyUnary(context: Context, token: Token, { type, node, constant, roundedLiteral }: Operand): Operand {
  const { b } = context;
  const { text } = token;
  const fits =
    text === '!' ? type === boolType : isNumeric(type) && (text === '~' ? isInteger(type) : type.scalar !== 'bool');
  if (!fits)
    context.reject(
      token,
      `'${text}' cannot take ${type.name}${text === '!' ? '; it takes one bool, and not() a vector of them' : ''}`,
    );
  if (text === '~') context.dialect.expect(INTEGERS, token, "the operator '~'");
  b.span = using(token, 'operator', text, [type]);
  const apply = (x: Node): Node => {
    if (text === '++' || text === '--') return text === '++' ? b.add(x, 1) : b.subtract(x, 1);
    return text === '-' ? b.negate(x) : b.not(x);
  };
  const result = text === '+' ? node : columnwise(b, [node], apply);
  b.span = token;
  return resultOf(result, constant, roundedLiteral);
}
