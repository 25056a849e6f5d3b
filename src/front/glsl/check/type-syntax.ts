// Turns the syntax of a type into a Type: array sizes, struct definitions, and the precision that applies.

import type { Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { bitsOf } from '../../../ir/scalars.ts';
import { withinLimits } from '../../../ir/type-limits.ts';
import {
  arrayType,
  contains,
  elementType,
  type Field,
  isNumeric,
  isTexture,
  type Precision,
  type Qualifiers,
  type StructType,
  type Type,
} from '../../../ir/types.ts';
import { ARRAY_VALUES } from '../../opengl/availability.ts';
import type { ArraySizes, StatementOf, Token, TypeSyntax, VariablesSyntax } from '../parse/syntax.ts';
import type { CheckContext } from './context.ts';
import { constantInteger } from './expressions.ts';
import { findType } from './name-lookup.ts';
import { type Qualified, readQualifiers } from './qualifiers.ts';

/** `[]` gives the length 0. */
export function withSizes(context: CheckContext, span: Span, element: Type, sizes: ArraySizes): Type {
  let type = element;
  for (let index = sizes.length - 1; index >= 0; index--) {
    const size = sizes[index];
    if (type.kind === 'void') context.reject(span, 'an array cannot hold void');
    if (type.kind === 'array') context.dialect.require('430 310 ARB_arrays_of_arrays', span, 'arrays of arrays');
    const length = size ? constantInteger(context, size, "an array's size") : 0;
    if (size && length < 1) context.reject(size.token, `an array's size must be at least 1, not ${length}`);
    if (size && length > limits.arrayLength)
      context.reject(size.token, `an array of ${length} elements is longer than the limit of ${limits.arrayLength}`);
    type = withinLimits(context.report, span, arrayType(type, length));
  }
  return type;
}

/** The declared type, with each `[]` filled in from the type of its value. */
export function inferSizes(declared: Type, given: Type): Type {
  if (declared.kind !== 'array' || given.kind !== 'array') return declared;
  return arrayType(inferSizes(declared.element, given.element), declared.length || given.length);
}

const lacksSize = (type: Type): boolean => type.kind === 'array' && (type.length === 0 || lacksSize(type.element));

export function requireSized(context: CheckContext, name: Token, type: Type): void {
  if (lacksSize(type)) context.reject(name, `the array '${name.text}' needs a size here`);
}

/** Where an array is no value, neither is a struct that holds one. `use` leads up to the words "structs that...". */
export function adviseOnInnerArrays({ dialect }: CheckContext, span: Span, type: Type, use: string): void {
  if (type.kind === 'struct' && dialect.es && contains(type, ({ kind }) => kind === 'array'))
    dialect.advise(ARRAY_VALUES, span, `${use} structs that hold arrays`);
}

export function resolveType(context: CheckContext, syntax: TypeSyntax): Type {
  const { name, members, sizes } = syntax;
  const base = members
    ? defineStruct(context, name, members)
    : (findType(context, name, context.scopes.lookUp(name.text)) ??
      context.rejectUnknown(name, `'${name.text}' is not a type`));
  if (sizes.length === 0) return base;
  context.dialect.require('120 100', name, 'a size after the type');
  return withSizes(context, name, base, sizes);
}

/** Reads the members of a struct or of a block. `qualify` checks each one, and gives its qualifiers. */
export function readFields(
  context: CheckContext,
  members: readonly VariablesSyntax[],
  place: 'struct member' | 'block member',
  qualify: (name: Token, type: Type, qualified: Qualified) => Qualifiers,
): Field[] {
  const fields = new Map<string, Field>();
  for (const member of members) {
    const qualified = readQualifiers(context, member.qualifiers, place);
    if (member.type.members && (place === 'block member' || !context.dialect.has('110-110 -')))
      context.report.error(member.type.name, `a ${place} cannot define a struct; define it before`);
    const base = resolveType(context, member.type);
    if (member.declarators.length === 0) context.reject(member.token, `a ${place} needs a name`);
    for (const { name, sizes, initializer } of member.declarators) {
      const type = withSizes(context, name, base, sizes);
      if (type.kind === 'void') context.reject(name, `'${name.text}' cannot be void`);
      if (initializer) context.report.error(initializer.token, `a ${place} cannot have an initializer`);
      if (fields.has(name.text)) context.report.error(name, `there is already a member called '${name.text}'`);
      fields.set(name.text, { name: name.text, type, qualifiers: qualify(name, type, qualified) });
    }
  }
  return [...fields.values()];
}

function defineStruct(context: CheckContext, name: Token, members: readonly VariablesSyntax[]): StructType {
  const isNamed = name.text !== 'struct';
  const fields = context.attempt(() =>
    readFields(context, members, 'struct member', (field, type, qualified) => {
      context.checkNewName(field);
      requireSized(context, field, type);
      return qualifiersFor(context, field, type, qualified);
    }),
  );
  if (!fields) {
    context.doubtful.add(name.text);
    context.abandon();
  }
  const type: StructType = { kind: 'struct', name: isNamed ? name.text : 'Anonymous', fields };
  if (isNamed) {
    context.define(name, { kind: 'type', type });
    const key = context.functionKey(name.text);
    if (key !== name.text) context.define(name, { kind: 'type', type }, key);
  }
  return withinLimits(context.report, name, type);
}

/** Which default precision covers the type, if it can have one. */
function precisionFamily(type: Type): string | undefined {
  if (isTexture(type)) return type.name;
  if (!isNumeric(type) || type.scalar === 'bool') return undefined;
  return type.scalar === 'float' ? 'float' : 'int';
}

/** A default precision is in scope like a name. The usual keys are written out, since joining strings is slow. */
const precisionKey = (family: string): string =>
  family === 'float' ? 'precision float' : family === 'int' ? 'precision int' : `precision ${family}`;

/** A declaration's own qualifiers, with the precision that applies to it. */
export function qualifiersFor(context: CheckContext, span: Span, type: Type, qualified: Qualified): Qualifiers {
  const { dialect } = context;
  const qualifiers = { ...qualified.qualifiers };
  const { precision } = qualified;
  if (!precision && !dialect.es) return qualifiers;
  const element = elementType(type);
  const family = precisionFamily(element);
  if (precision && !family)
    context.report.error(span, `${element.name} cannot have a precision; remove '${precision}'`);
  if (!family || !dialect.es || (isNumeric(element) && bitsOf(element.scalar) !== 32)) return qualifiers;
  const key = precisionKey(family);
  const standing = context.scopes.lookUp(key);
  if (precision) qualifiers.precision = precision;
  else if (standing?.kind === 'precision') {
    if (standing.precision !== 'highp') qualifiers.precision = standing.precision;
  } else if (
    family === 'float' ? context.stage === 'fragment' : !['int', 'sampler2D', 'samplerCube'].includes(family)
  ) {
    dialect.tolerate(span, `${family} has no default precision here; add 'precision highp ${family};'`);
    context.scopes.globals.set(key, { kind: 'precision', precision: 'highp' });
  }
  return qualifiers;
}

export function setDefaultPrecision(context: CheckContext, { token, type: syntax }: StatementOf<'precision'>): void {
  context.dialect.expect('130 100', token, 'precision statements');
  if (!['lowp', 'mediump', 'highp'].includes(token.text)) context.reject(token, 'expected lowp, mediump or highp');
  const type = resolveType(context, syntax);
  if (precisionFamily(type) !== type.name)
    context.reject(syntax.name, `a default precision is for float, int, a sampler or an image, not for ${type.name}`);
  context.scopes.set(precisionKey(type.name), { kind: 'precision', precision: token.text as Precision });
}
