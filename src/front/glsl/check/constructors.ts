// Constructors of scalars, vectors, matrices, arrays and structs.

import type { Builder } from '../../../ir/builder.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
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
import type { Token } from '../preprocess/lexer.ts';
import type { Context, Operand } from './context.ts';
import { checkWidening, convert, resultOf } from './conversions.ts';
import { inferSizes, withinLimits } from './type-syntax.ts';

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

function constructNumeric(context: Context, token: Token, type: NumericType, args: readonly Node[]): Node {
  const { b } = context;
  const { scalar, rows, columns, name } = type;
  const wrong = args.find((argument) => !isNumeric(argument.type));
  if (wrong) context.reject(token, `${name} cannot be made from ${wrong.type.name}; use scalars, vectors or matrices`);
  if (args.length === 1 && args[0].type.kind === 'scalar') {
    const value = b.convert(scalar, args[0]);
    return columns === 1
      ? b.splat(value, rows)
      : matrixOf(b, type, (column, row) => (column === row ? value : undefined));
  }
  if (columns > 1 && args.some((argument) => argument.type.kind === 'matrix')) {
    context.dialect.expect('120 100', token, 'matrices made from matrices');
    if (args.length > 1) context.reject(token, `a matrix given to ${name} must be the only argument`);
    return args[0].type === type ? args[0] : resizeMatrix(b, type, args[0]);
  }
  const parts: Node[] = [];
  let missing = rows * columns;
  const take = (part: Node): void => {
    const available = shapeOf(part).rows;
    if (missing > 0) parts.push(b.convert(scalar, available > missing ? b.swizzle(part, range(missing)) : part));
    missing = Math.max(0, missing - available);
  };
  for (const argument of args) {
    if (missing === 0) context.reject(token, `${name} has too many arguments; it takes ${rows * columns} components`);
    if (argument.type.kind === 'matrix') b.members(argument).forEach(take);
    else take(argument);
  }
  if (missing > 0) context.reject(token, `${name} needs ${rows * columns} components, not ${rows * columns - missing}`);
  if (columns === 1) return parts.length === 1 ? parts[0] : b.construct(type, parts);
  if (parts.every((part) => shapeOf(part).rows === rows)) return b.construct(type, parts);
  const lanes = parts.flatMap((part) => b.members(part));
  return matrixOf(b, type, (column, row) => lanes[column * rows + row]);
}

function constructAggregate(context: Context, token: Token, declared: Type, args: readonly Operand[]): Node {
  let type = declared;
  if (type.kind === 'array') {
    context.dialect.require(ARRAY_VALUES, token, 'array constructors');
    if (args.length > 0) type = withinLimits(context, token, inferSizes(type, arrayType(args[0].type, args.length)));
  } else if (type.kind !== 'struct') context.reject(token, `${type.name} has no constructor`);
  if (args.length !== (memberCount(type) || 1))
    context.reject(token, `${type.name} takes ${memberCount(type) || 'some'} arguments, not ${args.length}`);
  const members = args.map(
    (argument, index) =>
      convert(context, token, argument, memberType(type, index), `pass argument ${index + 1} to ${type.name}`).node,
  );
  return context.b.construct(type, members);
}

export function construct(context: Context, token: Token, type: Type, args: readonly Operand[]): Operand {
  context.b.span = isNumeric(type)
    ? using(
        token,
        'call',
        token.text,
        args.map((argument) => argument.type),
      )
    : token;
  const node = isNumeric(type)
    ? constructNumeric(
        context,
        token,
        type,
        args.map((argument) => argument.node),
      )
    : constructAggregate(context, token, type, args);
  context.b.span = token;
  const rounded = args.filter(({ roundedLiteral }) => roundedLiteral);
  for (const argument of rounded) checkWidening(context, argument, type);
  // `float(...)` says that a float is meant.
  return resultOf(
    node,
    args.every(({ constant }) => constant),
    type.kind === 'scalar' ? undefined : rounded.at(0)?.roundedLiteral,
  );
}
