// The unary and binary operators, on operands that are already loaded.

import type { Builder } from '../../../ir/builder.ts';
import type { Usage } from '../../../ir/diagnostics.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import type { Operation, Overload } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import { isInteger, isReal } from '../../../ir/scalars.ts';
import { measure } from '../../../ir/type-limits.ts';
import type { Type } from '../../../ir/types.ts';
import { boolType, isNumeric, isScalarOrVector, memberCount, range } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { ARRAY_VALUES, INTEGERS } from '../../opengl/availability.ts';
import { splitWords } from '../../opengl/word-lists.ts';
import { columnwise } from '../built-ins/columnwise.ts';
import type { Token } from '../parse/syntax.ts';
import type { CheckContext, Term } from './context.ts';
import { resultOf, unify } from './conversions.ts';
import { adviseOnInnerArrays } from './type-syntax.ts';

interface Operator {
  readonly family: 'arithmetic' | 'integer' | 'shift' | 'order' | 'equality' | 'logical';
  readonly operation: Operation;
  /** The IR has only `less` and `lessEqual`, so `>` and `>=` exchange their operands. */
  readonly exchanges: boolean;
  /** That of its last use. The next often has the same types, and then shares it. */
  usage: Usage | undefined;
}

const ROWS: [string, Operator['family'], Operation, exchanges?: boolean][] = [
  ['+ +=', 'arithmetic', op.add],
  ['- -=', 'arithmetic', op.subtract],
  ['* *=', 'arithmetic', op.multiply],
  ['/ /=', 'arithmetic', op.divide],
  ['% %=', 'integer', op.remainder],
  ['& &=', 'integer', op.and],
  ['| |=', 'integer', op.or],
  ['^ ^=', 'integer', op.xor],
  ['<< <<=', 'shift', op.shiftLeft],
  ['>> >>=', 'shift', op.shiftRight],
  ['<', 'order', op.less],
  ['<=', 'order', op.lessEqual],
  ['>', 'order', op.less, true],
  ['>=', 'order', op.lessEqual, true],
  ['==', 'equality', op.equal],
  ['!=', 'equality', op.notEqual],
  ['^^', 'logical', op.notEqual],
];

const OPERATORS = new Map(
  ROWS.flatMap(([spellings, family, operation, exchanges = false]) =>
    splitWords(spellings).map((text): [string, Operator] => [text, { family, operation, exchanges, usage: undefined }]),
  ),
);

/** Arrays with more scalars than this are compared in a loop. */
const LONGEST_UNROLLED = 32;

function compare(b: Builder, left: Node, right: Node, equal: boolean): Node {
  const { type } = left;
  if (isScalarOrVector(type)) {
    const lanes = equal ? b.equal(left, right) : b.notEqual(left, right);
    return type.kind === 'scalar' ? lanes : equal ? b.all(lanes) : b.any(lanes);
  }
  const combine = (x: Node, y: Node): Node => (equal ? b.and(x, y) : b.or(x, y));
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

function operateOnMatrices(b: Builder, operation: Operation, left: Node, right: Node): Node | undefined {
  const first = shapeOf(left);
  const second = shapeOf(right);
  if (first.kind === 'scalar' || second.kind === 'scalar' || (operation !== op.multiply && first === second))
    return columnwise(b, [left, right], (x, y) => b.apply(operation, x, y));
  if (operation !== op.multiply) return undefined;
  if (first.kind === 'vector') return first.rows === second.rows ? b.vectorTimesMatrix(left, right) : undefined;
  if (first.columns !== second.rows) return undefined;
  return second.kind === 'vector' ? b.matrixTimesVector(left, right) : b.matrixTimesMatrix(left, right);
}

/** Gives nothing if the operator does not take these types. */
function operate(b: Builder, { family, operation, exchanges }: Operator, left: Node, right: Node): Node | undefined {
  const first = left.type;
  const second = right.type;
  if (family === 'equality' && first.kind !== 'scalar')
    return first === second ? compare(b, left, right, operation === op.equal) : undefined;
  if (!isNumeric(first) || !isNumeric(second)) return undefined;
  const { scalar, rows } = first;
  if (family !== 'equality' && (family === 'logical') !== (scalar === 'bool')) return undefined;
  if (family === 'shift') {
    const fits = isInteger(scalar) && isInteger(second.scalar) && (second.rows === 1 || second.rows === rows);
    return fits ? b.apply(operation, left, b.convert('uint', right)) : undefined;
  }
  const takesVectors = family === 'arithmetic' || (family === 'integer' && isInteger(scalar));
  if (scalar !== second.scalar || (!takesVectors && (family === 'integer' || rows + second.rows > 2))) return undefined;
  if (first.columns + second.columns > 2) return operateOnMatrices(b, operation, left, right);
  const overload = operation.overloads.get(scalar) as Overload;
  if (first === second) return b.operate(overload, exchanges ? [right, left] : [left, right]);
  if (rows === 1) return b.operate(overload, [b.splat(left, second.rows), right]);
  return second.rows === 1 ? b.operate(overload, [left, b.splat(right, rows)]) : undefined;
}

function advise({ family, operation }: Operator, { text }: Token, left: Type, right: Type): string {
  const types = [left, right].filter(isNumeric);
  if (operation === op.remainder && types.some(({ scalar }) => isReal(scalar))) return '; use mod() for floats';
  if (family === 'order' && types.some(({ kind }) => kind === 'vector'))
    return '; use lessThan() and its kin for vectors';
  if (family === 'integer' && operation !== op.remainder && left === boolType)
    return `; use '${text[0]}${text[0]}' for bools`;
  return types.length === 2 && left !== right ? '; convert one of them with a constructor' : '';
}

/** Every binary operator but `&&`, `||` and the comma, and the operator of an assignment such as `+=`. */
export function applyBinary(context: CheckContext, token: Token, left: Term, right: Term): Term {
  const { b, dialect } = context;
  const { text, file, offset } = token;
  const { type } = left;
  const operator = OPERATORS.get(text) as Operator;
  const { family } = operator;
  if ((family === 'integer' || family === 'shift') && isNumeric(type) && isInteger(type.scalar))
    dialect.expect(INTEGERS, token, `the operator '${text}'`);
  if (type.kind === 'array') dialect.require(ARRAY_VALUES, token, 'operators on whole arrays');
  else if (type.kind === 'struct') adviseOnInnerArrays(context, token, type, 'operators on');
  let { usage } = operator;
  if (usage?.types[0] !== type || usage.types[1] !== right.type) {
    usage = { form: 'operator', name: text, types: [type, right.type] };
    operator.usage = usage;
  }
  b.span = { file, offset, usage };
  const unified = type === right.type || family === 'shift' ? undefined : unify(context, token, left, right, text);
  const node =
    (unified ? operate(b, operator, unified[0].node, unified[1].node) : operate(b, operator, left.node, right.node)) ??
    context.reject(
      token,
      `'${text}' cannot take ${type.name} and ${right.type.name}${advise(operator, token, type, right.type)}`,
    );
  b.span = token;
  return resultOf(node, left.constant && right.constant, left.roundedLiteral ?? right.roundedLiteral);
}

/** For `++` and `--` this gives the new value, and stores nothing. */
export function applyUnary(context: CheckContext, token: Token, { type, node, constant, roundedLiteral }: Term): Term {
  const { b } = context;
  const { text } = token;
  const fits =
    text === '!'
      ? type === boolType
      : isNumeric(type) && (text === '~' ? isInteger(type.scalar) : type.scalar !== 'bool');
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
  const result = text === '+' ? node : type.kind === 'matrix' ? columnwise(b, [node], apply) : apply(node);
  b.span = token;
  return resultOf(result, constant, roundedLiteral);
}
