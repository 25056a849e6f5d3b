// Constructors of scalars, vectors, matrices, arrays and structs.

import type { Builder } from '../../../ir/builder.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import { withinLimits } from '../../../ir/type-limits.ts';
import {
  arrayType,
  isNumeric,
  memberCount,
  memberType,
  type NumericType,
  numericType,
  range,
  type Type,
} from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { ARRAY_VALUES } from '../../opengl/availability.ts';
import type { Expression, Token } from '../parse/syntax.ts';
import type { CheckContext, Term } from './context.ts';
import { checkWidening, convert, resultOf } from './conversions.ts';
import { checkValue } from './expressions.ts';
import { inferSizes } from './type-syntax.ts';

/** `cell` gives nothing where the identity matrix shows through. */
function matrixOf(b: Builder, type: NumericType, cell: (column: number, row: number) => Node | undefined): Node {
  const { scalar, rows, columns } = type;
  const lanes = (column: number): Node[] =>
    range(rows).map((row) => cell(column, row) ?? b.literal(numericType(scalar), column === row));
  return b.construct(
    type,
    range(columns).map((column) => b.vector(...lanes(column))),
  );
}

function resizeMatrix(b: Builder, type: NumericType, matrix: Node): Node {
  const { rows, columns } = shapeOf(matrix);
  const kept = range(Math.min(columns, type.columns)).map((column) =>
    b.convert(type.scalar, b.swizzle(b.extract(matrix, column), range(Math.min(rows, type.rows)))),
  );
  return matrixOf(b, type, (column, row) =>
    column < columns && row < rows ? b.extract(kept[column], row) : undefined,
  );
}

const diagonalMatrix = (b: Builder, type: NumericType, value: Node): Node =>
  matrixOf(b, type, (column, row) => (column === row ? value : undefined));

/** The parts hold exactly the matrix's components, column by column. */
function fillMatrix(b: Builder, type: NumericType, parts: Node[]): Node {
  if (parts.every((part) => shapeOf(part).rows === type.rows)) return b.construct(type, parts);
  const lanes = parts.flatMap((part) => b.members(part));
  return matrixOf(b, type, (column, row) => lanes[column * type.rows + row]);
}

function constructNumeric(context: CheckContext, token: Token, type: NumericType, args: readonly Term[]): Node {
  const { b } = context;
  const { scalar, rows, columns, name } = type;
  let hasMatrix = false;
  for (let index = 0; index < args.length; index++) {
    const given = args[index].type;
    if (!isNumeric(given))
      context.reject(token, `${name} cannot be made from ${given.name}; use scalars, vectors or matrices`);
    hasMatrix ||= given.columns > 1;
  }
  if (args.length === 1 && args[0].type.kind === 'scalar') {
    const value = b.convert(scalar, args[0].node);
    return columns === 1 ? b.splat(value, rows) : diagonalMatrix(b, type, value);
  }
  if (columns > 1 && hasMatrix) {
    context.dialect.expect('120 100', token, 'matrices made from matrices');
    if (args.length > 1) context.reject(token, `a matrix given to ${name} must be the only argument`);
    return args[0].type === type ? args[0].node : resizeMatrix(b, type, args[0].node);
  }
  const parts: Node[] = [];
  const wanted = rows * columns;
  let missing = wanted;
  for (let index = 0; index < args.length; index++) {
    if (missing <= 0) context.reject(token, `${name} has too many arguments; it takes ${wanted} components`);
    const { node } = args[index];
    const given = shapeOf(node);
    const members = given.columns > 1 ? b.members(node) : undefined;
    for (let column = 0; column < given.columns && missing > 0; column++, missing -= given.rows) {
      const whole = members ? members[column] : node;
      const part = given.rows > missing ? b.swizzle(whole, range(missing)) : whole;
      parts.push(given.scalar === scalar ? part : b.convert(scalar, part));
    }
  }
  if (missing > 0) context.reject(token, `${name} needs ${wanted} components, not ${wanted - missing}`);
  if (columns > 1) return fillMatrix(b, type, parts);
  return parts.length === 1 ? parts[0] : b.construct(type, parts);
}

function constructAggregate(context: CheckContext, token: Token, declared: Type, args: readonly Term[]): Node {
  let type = declared;
  if (type.kind === 'array') {
    context.dialect.require(ARRAY_VALUES, token, 'array constructors');
    if (args.length > 0)
      type = withinLimits(context.report, token, inferSizes(type, arrayType(args[0].type, args.length)));
  } else if (type.kind !== 'struct') context.reject(token, `${type.name} has no constructor`);
  if (args.length !== (memberCount(type) || 1))
    context.reject(token, `${type.name} takes ${memberCount(type) || 'some'} arguments, not ${args.length}`);
  const members = args.map(
    (argument, index) =>
      convert(context, token, argument, memberType(type, index), `pass argument ${index + 1} to ${type.name}`).node,
  );
  return context.b.construct(type, members);
}

export function checkConstructor(
  context: CheckContext,
  token: Token,
  type: Type,
  expressions: readonly Expression[],
): Term {
  const args = new Array<Term>(expressions.length);
  const types = new Array<Type>(expressions.length);
  let constant = true;
  let roundedLiteral: Token | undefined;
  for (let index = 0; index < expressions.length; index++) {
    const argument = checkValue(context, expressions[index]);
    args[index] = argument;
    types[index] = argument.type;
    constant &&= argument.constant;
    roundedLiteral ??= argument.roundedLiteral;
  }
  context.b.span = isNumeric(type) ? using(token, 'call', token.text, types) : token;
  const node = isNumeric(type)
    ? constructNumeric(context, token, type, args)
    : constructAggregate(context, token, type, args);
  context.b.span = token;
  if (roundedLiteral) for (const argument of args) checkWidening(context, argument, type);
  // `float(...)` says that a float is meant.
  return resultOf(node, constant, type.kind === 'scalar' ? undefined : roundedLiteral);
}
