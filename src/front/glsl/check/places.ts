// Names, indexing, fields and swizzles. These keep a variable as a reference, so that the same operand can then be
// loaded, stored to, or passed on.

import { traitsOf } from '../../../ir/built-ins.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import * as intrinsics from '../../../ir/intrinsics.ts';
import { type Constant, type Node, shapeOf } from '../../../ir/module.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import {
  boolType,
  elementType,
  type Field,
  intType,
  isScalarOrVector,
  type MemoryQualifier,
  memberCount,
  numericType,
  type StructType,
  uintType,
} from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { isOwnedByCall } from '../../../ir/variable.ts';
import { ARRAY_VALUES, PACK420, SHADER5 } from '../../opengl/availability.ts';
import type { Token } from '../parse/syntax.ts';
import type { VariableMeaning } from './context.ts';
import { type CheckContext, type Lvalue, type Term, valueTerm } from './context.ts';
import { promoted } from './conversions.ts';
import { isUnsized } from './implicit-arrays.ts';
import { resolveName } from './name-lookup.ts';
import { describeStorage, isOpaque } from './storage-rules.ts';

const LANE_NAMES = ['xyzw', 'rgba', 'stpq'];

function placeTerm(
  context: CheckContext,
  node: Node,
  root: Lvalue['root'],
  member?: Field,
  holder?: Variable | Field,
): Term {
  const { type } = node;
  const implicit = holder && isUnsized(type) ? context.implicitArrays.get(holder) : undefined;
  implicit?.references.add(node);
  return {
    type,
    node,
    constant: false,
    place: { root, member, lanes: undefined, implicit },
    roundedLiteral: undefined,
  };
}

export function checkName(context: CheckContext, name: Token): Term {
  const { text } = name;
  let root = context.scopes.lookUp(text);
  if (root?.kind !== 'variable') {
    if (text === 'true' || text === 'false') return valueTerm(context.b.literal(boolType, text === 'true'), true);
    root = resolveName(context, name);
    if (root.kind === 'constant') return root.open?.() ?? valueTerm(root.value, true);
    if (root.kind !== 'variable') context.reject(name, `'${text}' is a ${root.kind}, not a value`);
  }
  root.uses++;
  return root.term ?? referTo(context, root);
}

function referTo(context: CheckContext, root: VariableMeaning): Term {
  const { variable, member } = root;
  if (!isOwnedByCall(variable) && !context.mentions.has(variable)) context.mentions.set(variable, 'named');
  const whole = placeTerm(context, context.b.reference(variable), root, undefined, variable);
  const term = member === undefined ? whole : selectField(context, whole, member);
  if (!term.place?.implicit) root.term = term;
  return term;
}

function selectField(context: CheckContext, { type, node, constant, place }: Term, index: number): Term {
  const { b } = context;
  if (!place) return valueTerm(b.extract(node, index), constant);
  const field = (type as StructType).fields[index];
  const member = place.member ?? (place.root?.variable.block && field);
  return placeTerm(context, b.access(node, index), place.root, member, field);
}

function swizzle({ b }: CheckContext, { node, constant, place }: Term, chosen: readonly number[]): Term {
  if (!place) return valueTerm(b.swizzle(node, chosen), constant);
  const { root, member } = place;
  const lanes = place.lanes ? pick(place.lanes, chosen) : chosen;
  const type = numericType(shapeOf(node).scalar, lanes.length);
  return { type, node, constant, place: { root, member, lanes, implicit: undefined }, roundedLiteral: undefined };
}

const pick = (outer: readonly number[], lanes: readonly number[]): number[] => lanes.map((lane) => outer[lane]);

const lettersLike = (text: string): string => LANE_NAMES.find((set) => set.includes(text[0])) ?? LANE_NAMES[0];

interface Swizzle {
  readonly lanes: readonly number[];
  readonly highest: number;
}

/** The valid ones that have been met. There are about a thousand in all. */
const swizzles = new Map<string, Swizzle>();

function readSwizzle(text: string): Swizzle | undefined {
  const lanes = Array.from(text, (letter) => lettersLike(text).indexOf(letter));
  if (lanes.length > 4 || lanes.includes(-1)) return undefined;
  const read = { lanes, highest: Math.max(...lanes) };
  swizzles.set(text, read);
  return read;
}

function fieldIndex(context: CheckContext, { name: struct, fields }: StructType, name: Token): number {
  for (let index = 0; index < fields.length; index++) if (fields[index].name === name.text) return index;
  const listed = fields.slice(0, 12).map((field) => field.name);
  context.reject(name, `${struct} has no member '${name.text}'; it has ${listed.join(', ')}`);
}

export function checkField(context: CheckContext, base: Term, name: Token): Term {
  const { type } = base;
  const { text } = name;
  if (type.kind === 'struct') return selectField(context, base, fieldIndex(context, type, name));
  if (type.kind === 'scalar') context.dialect.expect(PACK420, name, 'swizzles of a scalar');
  else if (type.kind !== 'vector') context.reject(name, `${type.name} has no member '${text}'`);
  const read = swizzles.get(text) ?? readSwizzle(text);
  if (read && read.highest < type.rows) return swizzle(context, base, read.lanes);
  const letters = lettersLike(text).slice(0, type.rows);
  context.reject(name, `${type.name} has no components '${text}'; use up to four letters of '${letters}'`);
}

/** A run-time index needs a reference, so a constant becomes a global table, and any other value a temporary. */
function spill(context: CheckContext, node: Node): Node {
  const { b, tables } = context;
  if (node.kind !== 'constant') return b.temporary('indexed', node);
  let table = tables.get(node) ?? 'table';
  if (typeof table === 'string') {
    table = {
      name: table,
      type: node.type,
      storage: 'private',
      qualifiers: {},
      span: b.span,
      initializer: node as Constant,
      synthetic: true,
    };
    context.module.variables.push(table);
    tables.set(node, table);
  }
  return b.reference(table);
}

function checkRunTimeIndex(context: CheckContext, span: Span, { type, place }: Term): void {
  const { dialect } = context;
  const variable = place?.root?.variable;
  if (place?.implicit)
    context.reject(
      span,
      `an array without a size takes only constant indices${isOpaque(type) && context.vulkan ? ', since WebGPU and WebGL have no descriptor indexing' : ''}; declare its size`,
    );
  if (isOpaque(type) && dialect.has('130 300'))
    dialect.expect(SHADER5, span, 'run-time indices for arrays of samplers');
  if (variable?.block && !place?.member && variable.storage === 'uniform')
    dialect.require(SHADER5, span, 'run-time indices for arrays of blocks');
  if (variable?.storage === 'output' && context.stage === 'fragment' && type.kind === 'array')
    dialect.require('110 100-100', span, 'run-time indices for fragment outputs');
}

export function checkIndex(context: CheckContext, span: Span, base: Term, given: Term): Term {
  const { b } = context;
  const index = promoted(context, given);
  const { type, place } = base;
  if (type.kind !== 'array' && type.kind !== 'vector' && type.kind !== 'matrix')
    context.reject(span, `${type.name} cannot be indexed; only an array, a vector or a matrix can`);
  if (index.type !== intType && index.type !== uintType)
    context.reject(span, `an index must be an int or a uint, not ${index.type.name}; convert it with int(...)`);
  const count = place?.implicit?.most ?? (memberCount(type) || 2 ** 31);
  b.span = span;
  if (!index.constant) checkRunTimeIndex(context, span, base);
  else {
    const position = Number(lanesOf(index.node)[0]);
    if (position < 0 || position >= count)
      context.reject(span, `the index ${position} is outside ${type.name}; use 0 to ${count - 1}`);
    if (place?.implicit) place.implicit.length = Math.max(place.implicit.length, position + 1);
    if (type.kind === 'vector') return swizzle(context, base, [position]);
    if (!place) return valueTerm(b.extract(base.node, position), base.constant);
  }
  // Through a swizzle, the index first picks which of the variable's lanes is meant.
  const lanes = place?.lanes && b.constant(numericType('int', place.lanes.length), place.lanes);
  const position = lanes ? b.load(b.access(spill(context, lanes), index.node)) : index.node;
  const node = b.access(place ? base.node : spill(context, base.node), position);
  return placeTerm(context, node, place?.root, place?.member);
}

export function checkLength(context: CheckContext, span: Span, { type, node, place }: Term): Term {
  const { b, dialect } = context;
  if (type.kind === 'vector' || type.kind === 'matrix')
    dialect.require('420 310 ARB_shading_language_420pack', span, `length() of ${type.name}`);
  else if (type.kind === 'array') dialect.require(ARRAY_VALUES, span, 'length() of an array');
  else context.reject(span, `${type.name} has no length(); only an array, a vector or a matrix has`);
  if (place?.implicit) context.reject(span, 'this array has no size yet; declare its size');
  return isUnsized(type)
    ? valueTerm(b.intrinsic(intrinsics.length, intType, [node]))
    : valueTerm(b.literal(intType, memberCount(type)), true);
}

export function checkMemory(
  context: CheckContext,
  span: Span,
  { root, member }: Lvalue,
  forbidden: MemoryQualifier,
): void {
  const holder = member ?? root?.variable;
  if (holder?.qualifiers.memory?.includes(forbidden))
    context.report.error(span, `'${holder.name}' is ${forbidden}; remove that qualifier`);
}

/** glslang lets `x += y` read a member that is writeonly, and Vulkan's drivers then do read it. */
export function allowReading({ report }: CheckContext, span: Span, { place }: Term): void {
  if (!place?.member?.qualifiers.memory?.includes('writeonly')) return;
  report.warn(span, `'${place.member.name}' is writeonly, and this reads it all the same; remove that qualifier`);
  for (const { qualifiers } of place.root ? [place.member, place.root.variable] : [place.member])
    Object.assign(qualifiers, { memory: qualifiers.memory?.filter((word) => word !== 'writeonly') });
}

/** Why the operand has no value as a whole, if it has none. */
export function whyNotValue({ type, place }: Term): string | undefined {
  if (isScalarOrVector(type)) return undefined;
  if (type.kind === 'void') return 'this expression is void, so it has no value';
  if (isUnsized(type)) return 'an array without a size can only be indexed; declare its size';
  if (place?.root?.variable.block && !place.member)
    return `the block ${elementType(type).name} is not a value; name one of its members`;
  return isOpaque(type) ? 'a sampler or an image can only be indexed, or passed to a function' : undefined;
}

/** The operand's value at this moment, without any check. */
export function snapshot({ b }: CheckContext, operand: Term): Term {
  const { type, place } = operand;
  if (!place) return operand;
  const whole = b.load(operand.node);
  const node = place.lanes ? b.swizzle(whole, place.lanes) : whole;
  return { type, node, constant: false, place: undefined, roundedLiteral: undefined };
}

export function checkReadable(context: CheckContext, span: Span, operand: Term): void {
  const problem = whyNotValue(operand);
  if (problem) context.reject(span, problem);
  if (operand.place?.member) checkMemory(context, span, operand.place, 'writeonly');
}

export function loadValue(context: CheckContext, span: Span, operand: Term): Term {
  const { type, place } = operand;
  if ((type.kind !== 'vector' && type.kind !== 'scalar') || place?.member) checkReadable(context, span, operand);
  return place ? snapshot(context, operand) : operand;
}

/** A shader writes gl_FragColor, or gl_FragData, or outputs of its own. */
function checkFragmentOutput(context: CheckContext, span: Span, variable: Variable): void {
  if (variable.builtIn && traitsOf(variable.builtIn).role !== 'color') return;
  context.writtenOutput ??= variable;
  const { name, builtIn } = context.writtenOutput;
  if (builtIn !== variable.builtIn)
    context.report.error(span, `a shader cannot write both '${name}' and '${variable.name}'; use one of them`);
}

const isRepeat = (lane: number, index: number, lanes: readonly number[]): boolean => lanes.indexOf(lane) !== index;

/** Checks that the operand can be assigned to, and notes that it is. */
export function checkWritable(context: CheckContext, span: Span, operand: Term): void {
  const { place } = operand;
  if (!place?.root)
    context.reject(
      span,
      `cannot write to ${operand.constant ? 'a constant' : 'the result of an expression'}; use a variable`,
    );
  const { variable, isConst } = place.root;
  const { storage } = variable;
  if (isConst || storage === 'uniform' || storage === 'input') {
    const nature = isConst ? 'const' : describeStorage(context, storage);
    context.reject(
      span,
      `cannot write to '${(place.member ?? variable).name}', which is ${nature}; copy it to a variable`,
    );
  }
  const problem = whyNotValue(operand);
  if (problem) context.reject(span, problem);
  if (place.lanes?.some(isRepeat)) context.reject(span, 'cannot write to a swizzle that repeats a component');
  if (isOwnedByCall(variable)) return;
  checkMemory(context, span, place, 'readonly');
  if (storage === 'output' && context.stage === 'fragment') checkFragmentOutput(context, span, variable);
  context.mentions.set(variable, 'assigned');
}

export function store(context: CheckContext, { node, place }: Term, value: Node): void {
  context.effects++;
  context.b.store(node, value, node.type.kind === 'vector' ? place?.lanes : undefined);
}
