// Steps into values and references by index, member and swizzle, and goes between references and pointers.

import type { Builder } from '../../../ir/builder.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import { type Constant, isReference as isReferenceNode, type Node, shapeOf } from '../../../ir/module.ts';
import { isScalarOrVector } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { nearest } from '../../../support/nearest.ts';
import type { Expression, ExpressionOf, Token } from '../parse/syntax.ts';
import type { Context } from './context.ts';
import { concreteType, concretize } from './conversions.ts';
import { DECLARATION_NAMES } from './names.ts';
import { requireInteger } from './sizes.ts';
import {
  type ArrayType,
  elementOf,
  lengthOf,
  type NumericType,
  numericType,
  pointerType,
  type StructType,
  type Type,
} from './types.ts';
import { computedValue, constantValue, isReference, latestPhase, type Place, RUNTIME, type Value } from './value.ts';

const LANE_NAMES = ['xyzw', 'rgba'];

/** Says why an expression is not a place in memory. */
export function describeValue(expression: Expression, { type }: Value): string {
  if (type.kind === 'pointer') return 'it is a pointer; write * before it';
  let root = expression;
  while (root.kind === 'member' || root.kind === 'index') root = root.first;
  if (root.kind !== 'name' || !root.second) return "it is only a value; put it in a 'var' first";
  const { kind } = root.second;
  return `'${root.text}' is ${DECLARATION_NAMES[kind]}; ${kind === 'let' || kind === 'const' ? "declare it with 'var'" : "copy it into a 'var'"}`;
}

export const isLane = (node: Node): boolean => node.kind === 'access' && node.args[0].type.kind === 'vector';

export function takeAddress(context: Context, expression: ExpressionOf<'unary'>, operand: Value): Value {
  const refuse = (reason: string): never => context.reject(expression, `'&' needs a place in memory, but ${reason}`);
  if (!isReference(operand)) refuse(describeValue(expression.first, operand));
  const place = operand.place as Place;
  const node = operand.node as Node;
  if (place.space === 'handle') refuse('a texture or a sampler has none; pass it as it is');
  if (place.lanes || isLane(node)) refuse("a vector's component has no address; take that of the whole vector");
  return computedValue(pointerType(place.space, operand.type, place.access), node, RUNTIME, place);
}

export function dereference(context: Context, span: Span, { type, node, place }: Value): Value {
  if (type.kind !== 'pointer') context.reject(span, `'*' needs a pointer, but this is ${type.name}; remove the '*'`);
  return computedValue(type.element, node as Node, RUNTIME, place);
}

/** An index or a member may follow a pointer directly. */
const throughPointer = (context: Context, span: Span, base: Value): Value =>
  base.type.kind === 'pointer' ? dereference(context, span, base) : base;

/** The place of one lane of a swizzle, which is in the vector itself. */
const withoutLanes = (place: Place | undefined): Place | undefined =>
  place?.lanes ? { space: place.space, access: place.access, root: place.root } : place;

/** One lane, column, element or member. */
function select(context: Context, span: Span, base: Value, index: number, type: Type): Value {
  const { lanes, members, node, place } = base;
  if (members) return members[index];
  if (lanes) {
    const { rows } = type as NumericType;
    return constantValue(type as NumericType, lanes.slice(index * rows, (index + 1) * rows));
  }
  const { b } = context;
  b.span = span;
  if (!isReferenceNode(node as Node)) return computedValue(type, b.extract(node as Node, index), base.phase);
  return computedValue(type, b.access(node as Node, place?.lanes?.[index] ?? index), base.phase, withoutLanes(place));
}

/** `condition ? x : y`, for values of any type. */
function choose(b: Builder, condition: Node, x: Node, y: Node): Node {
  if (isScalarOrVector(x.type)) return b.select(condition, x, y);
  return b.construct(
    x.type,
    b.members(x).map((member, index) => choose(b, condition, member, b.extract(y, index))),
  );
}

/** Indexes without memory. The tree is balanced, so that a long array makes no deep expression. */
function search(b: Builder, index: Node, choices: readonly Node[], start = 0, end = choices.length): Node {
  if (end - start === 1) return choices[start];
  const middle = (start + end) >> 1;
  return choose(
    b,
    b.less(index, middle),
    search(b, index, choices, start, middle),
    search(b, index, choices, middle, end),
  );
}

/** A 64-bit index that no word holds is out of range, and stays so. */
function narrowIndex(b: Builder, index: Node): Node {
  const { scalar } = shapeOf(index);
  if (scalar === 'int' || scalar === 'uint') return index;
  return b.convert('uint', b.min(scalar === 'int64' ? b.max(index, 0) : index, 0x7fffffff));
}

/** A run-time index needs a reference, so a constant becomes a global table, and any other value a temporary. */
function spill(context: Context, span: Span, base: Value): Node {
  const { b, tables } = context;
  if (base.node) return isReferenceNode(base.node) ? base.node : b.temporary('indexed', base.node);
  const known = tables.get(base) ?? 'table';
  if (typeof known !== 'string') return known;
  const initializer = context.nodeOf(concretize(context, span, base)) as Constant;
  if (base.lanes) return b.temporary('indexed', initializer);
  const table: Variable = {
    name: known,
    type: initializer.type,
    storage: 'private',
    qualifiers: {},
    span,
    initializer,
    synthetic: true,
  };
  context.variables.push(table);
  tables.set(base, b.reference(table));
  return b.reference(table);
}

function constantIndex(context: Context, span: Expression, type: NumericType | ArrayType, index: Value): number {
  const place = Number(concretize(context, span, index).lanes?.[0]);
  const length = lengthOf(type);
  if (place >= 0 && (place < length || !length)) return place;
  context.rejectEvaluation(
    span,
    `the index ${place} is outside ${type.name}; use 0 ${length ? `to ${length - 1}` : 'or more'}`,
  );
  return 0;
}

export function checkIndex(context: Context, link: ExpressionOf<'index'>, given: Value, index: Value): Value {
  const base = throughPointer(context, link, given);
  const { type, place } = base;
  if (type.kind !== 'array' && type.kind !== 'vector' && type.kind !== 'matrix')
    context.reject(link, `${type.name} cannot be indexed; only an array, a vector or a matrix can`);
  requireInteger(context, link.second, index, 'an index');
  if (!index.node)
    return select(context, link, base, constantIndex(context, link.second, type, index), elementOf(type));
  const { b } = context;
  b.span = link;
  const element = concreteType(elementOf(type));
  const phase = latestPhase([base, index]);
  let position = narrowIndex(b, index.node);
  if (context.isInFormula && phase !== RUNTIME)
    return computedValue(
      element,
      search(b, position, b.members(context.nodeOf(concretize(context, link, base)))),
      phase,
    );
  if (place?.lanes) {
    const lanes = place.lanes.map((lane) => b.literal(shapeOf(position), lane));
    position = search(b, position, lanes);
  }
  return computedValue(element, b.access(spill(context, link.first, base), position), phase, withoutLanes(place));
}

function readSwizzle(context: Context, name: Token, type: NumericType): number[] {
  const { text } = name;
  const letters = LANE_NAMES[LANE_NAMES[1].includes(text[0]) ? 1 : 0];
  const lanes: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const lane = letters.indexOf(text[index]);
    if (lane < 0 || lane >= type.rows || index > 3)
      context.reject(
        name,
        `${type.name} has no components '${text}'; use up to four letters of '${letters.slice(0, type.rows)}'`,
      );
    lanes.push(lane);
  }
  return lanes;
}

const memberIndices = new WeakMap<StructType, Map<string, number>>();

function memberIndex(context: Context, name: Token, type: StructType): number {
  const { name: struct, members } = type;
  let indices = memberIndices.get(type);
  if (!indices) {
    indices = new Map();
    for (let index = 0; index < members.length; index++) indices.set(members[index].name, index);
    memberIndices.set(type, indices);
  }
  const index = indices.get(name.text);
  if (index !== undefined) return index;
  const names = members.slice(0, 100).map((member) => member.name);
  const advice = names.length > 12 ? `did you mean '${nearest(name.text, names)}'?` : `it has ${names.join(', ')}`;
  context.reject(name, `${struct} has no member '${name.text}'; ${advice}`);
}

export function checkMember(context: Context, name: Token, given: Value): Value {
  const base = throughPointer(context, name, given);
  const { type, lanes, node, place } = base;
  if (type.kind === 'struct') {
    const index = memberIndex(context, name, type);
    return select(context, name, base, index, type.members[index].type);
  }
  if (type.kind !== 'vector')
    context.reject(name, `${type.name} has no member '${name.text}'; only a struct or a vector has members`);
  const chosen = readSwizzle(context, name, type);
  const result = numericType(type.scalar, chosen.length);
  if (chosen.length === 1) return select(context, name, base, chosen[0], result);
  if (!node)
    return constantValue(
      result,
      chosen.map((lane) => (lanes as number[])[lane]),
    );
  if (place) {
    const { space, access, root, lanes: outer } = place;
    return computedValue(result, node, RUNTIME, {
      space,
      access,
      root,
      lanes: outer ? chosen.map((lane) => outer[lane]) : chosen,
    });
  }
  const { b } = context;
  b.span = name;
  return computedValue(result, b.swizzle(isReferenceNode(node) ? b.load(node) : node, chosen), base.phase);
}
