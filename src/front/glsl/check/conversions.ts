// Implicit conversions: which there are, in which versions, and applying them.

import type { Builder } from '../../../ir/builder.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import { bitsOf, isInteger, isReal, isSmall, isUnsigned, promotedKind, type ScalarKind } from '../../../ir/scalars.ts';
import { isNumeric, type NumericType, numericType, type Type } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import type { Availability } from '../../opengl/availability.ts';
import { DOUBLES, EVERYWHERE, EXPLICIT_TYPES, explicitTypes, INT64 } from '../../opengl/availability.ts';
import { type CheckContext, type Term, valueTerm } from './context.ts';

export const INT_TO_UINT = `400 - ARB_gpu_shader5 MESA_shader_integer_functions ${explicitTypes()}`;

/** For each kind, the kinds of 32 bits or more that convert to it, and where they do. */
const SOURCES: Partial<Record<ScalarKind, [Availability, ...ScalarKind[]]>> = {
  uint: [INT_TO_UINT, 'int'],
  float: [`120 - ${explicitTypes()}`, 'int', 'uint'],
  int64: [INT64, 'int'],
  uint64: [INT64, 'int', 'uint', 'int64'],
  double: [DOUBLES, 'int', 'uint', 'float', 'int64', 'uint64'],
};

/** An integer converts to every real and every longer integer, and a signed one to the unsigned one of its width. */
function smallConvertsTo(from: ScalarKind, to: ScalarKind): boolean {
  if (isReal(from) || !isInteger(to)) return isReal(to);
  return bitsOf(to) > bitsOf(from) || (bitsOf(to) === bitsOf(from) && isUnsigned(to));
}

/** For a place that takes an int or a uint, where a smaller integer serves too. */
export function promoted({ b }: CheckContext, term: Term): Term {
  const { type, node, constant } = term;
  const isSmallInteger = type.kind === 'scalar' && isSmall(type.scalar) && isInteger(type.scalar);
  return isSmallInteger ? valueTerm(b.convert(promotedKind(type.scalar), node), constant) : term;
}

/** Where `from` converts to `to`, if it does anywhere. */
export function conversionBetween(from: Type, to: Type): Availability | undefined {
  if (!isNumeric(from) || !isNumeric(to) || from.rows !== to.rows || from.columns !== to.columns) return undefined;
  if (isSmall(from.scalar)) return smallConvertsTo(from.scalar, to.scalar) ? EVERYWHERE : undefined;
  if (from.scalar === 'uint' && to.scalar === 'int64') return EXPLICIT_TYPES;
  const row = SOURCES[to.scalar];
  return row?.includes(from.scalar) ? row[0] : undefined;
}

const withScalar = ({ rows, columns }: NumericType, scalar: ScalarKind): NumericType =>
  numericType(scalar, rows, columns);

/** Like `Builder.convert`, for matrices too. */
function changeScalar(b: Builder, scalar: ScalarKind, value: Node): Node {
  const type = shapeOf(value);
  if (type.kind !== 'matrix' || type.scalar === scalar) return b.convert(scalar, value);
  return b.construct(
    withScalar(type, scalar),
    b.members(value).map((column) => b.convert(scalar, column)),
  );
}

/** A literal is a float unless it has a suffix, so it has lost its digits before it becomes a double. */
export function checkWidening({ report }: CheckContext, { roundedLiteral }: Term, type: Type): void {
  if (!roundedLiteral || !isNumeric(type) || type.scalar !== 'double') return;
  const { text } = roundedLiteral;
  const cause = `${text} is a float, so it is rounded to ${Math.fround(Number(text))} before it becomes a double`;
  report.warn(roundedLiteral, `${cause}; add the suffix 'lf', as in ${text}lf`);
}

/** The result of an operator or a constructor, which goes on naming a rounded literal while it is a float constant. */
export function resultOf(node: Node, constant: boolean, roundedLiteral: Term['roundedLiteral']): Term {
  const { type } = node;
  const isConstant = constant && node.kind === 'constant';
  const isFloat = roundedLiteral && isConstant && isNumeric(type) && type.scalar === 'float';
  return { type, node, constant: isConstant, place: undefined, roundedLiteral: isFloat ? roundedLiteral : undefined };
}

/** `purpose` completes "cannot ...". `needs` narrows the versions in which this place converts at all. */
export function convert(
  context: CheckContext,
  span: Span,
  value: Term,
  type: Type,
  purpose: string,
  needs?: Availability,
): Term {
  if (value.type === type) return value;
  const { dialect } = context;
  const availability = conversionBetween(value.type, type);
  const mismatch = `cannot ${purpose}: it needs ${type.name}, not ${value.type.name}`;
  const advice = `${mismatch}; convert it with ${type.name}(...)`;
  if (!availability) context.reject(span, isNumeric(type) && isNumeric(value.type) ? advice : mismatch);
  if (!dialect.has(availability) || (needs && !dialect.has(needs))) dialect.tolerate(span, advice);
  checkWidening(context, value, type);
  const { b } = context;
  const outer = b.span;
  // An operator speaks for the conversion of its operands.
  if (!outer.usage) b.span = using(span, 'conversion', type.name, [value.type]);
  const converted = changeScalar(b, (type as NumericType).scalar, value.node);
  b.span = outer;
  return valueTerm(converted, value.constant);
}

/** Brings two numeric operands to one scalar kind, if either converts to the other's. Their shapes stay. */
export function unify(context: CheckContext, span: Span, left: Term, right: Term, operator: string): [Term, Term] {
  const first = left.type;
  const second = right.type;
  if (!isNumeric(first) || !isNumeric(second) || first.scalar === second.scalar) return [left, right];
  const purpose = `use this operand of '${operator}'`;
  const widenedFirst = withScalar(first, second.scalar);
  const widenedSecond = withScalar(second, first.scalar);
  if (conversionBetween(second, widenedSecond)) return [left, convert(context, span, right, widenedSecond, purpose)];
  return [conversionBetween(first, widenedFirst) ? convert(context, span, left, widenedFirst, purpose) : left, right];
}
