// Names, indexing, fields and swizzles. These keep a variable as a reference, so that the same operand can then be
// loaded, stored to, or passed on.

import type { Span } from '../../../ir/diagnostics.ts';
import * as intrinsics from '../../../ir/intrinsics.ts';
import { type Constant, type Node, shapeOf } from '../../../ir/module.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import {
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
import type { Token } from '../preprocess/lexer.ts';
import { type Context, type Operand, type Place, valueOperand } from './context.ts';
import { type ImplicitArray, isUnsized } from './implicit-arrays.ts';
import { resolveName } from './names.ts';
import { describeStorage, isOpaque } from './storage-rules.ts';

const LANE_NAMES = ['xyzw', 'rgba', 'stpq'];

/** Every place has every field, which keeps their uses monomorphic. */
const placeIn = (root: Place['root'], member?: Field, lanes?: readonly number[], implicit?: ImplicitArray): Place => ({
  root,
  member,
  lanes,
  implicit,
});

function placeOperand(
  context: Context,
  node: Node,
  root: Place['root'],
  member?: Field,
  holder?: Variable | Field,
): Operand {
  const implicit = holder && isUnsized(node.type) ? context.implicitArrays.get(holder) : undefined;
  implicit?.references.add(node);
  return { type: node.type, node, constant: false, place: placeIn(root, member, undefined, implicit) };
}

export function checkName(context: Context, name: Token): Operand {
  const { b } = context;
  const root = resolveName(context, name);
  if (root.kind === 'constant') return valueOperand(root.value, true);
  if (root.kind !== 'variable') context.reject(name, `'${name.text}' is a ${root.kind}, not a value`);
  const { variable, member } = root;
  if (root.uses++ === 0 && !isOwnedByCall(variable) && !context.mentions.has(variable))
    context.mentions.set(variable, 'named');
  const whole = placeOperand(context, b.reference(variable), root, undefined, variable);
  return member === undefined ? whole : selectField(context, whole, member);
}

function selectField(context: Context, { type, node, constant, place }: Operand, index: number): Operand {
  const { b } = context;
  if (!place) return valueOperand(b.extract(node, index), constant);
  const field = (type as StructType).fields[index];
  const member = place.member ?? (place.root?.variable.block && field);
  return placeOperand(context, b.access(node, index), place.root, member, field);
}

function swizzle({ b }: Context, { node, constant, place }: Operand, lanes: number[]): Operand {
  if (!place) return valueOperand(b.swizzle(node, lanes), constant);
  const outer = place.lanes;
  const type = numericType(shapeOf(node).scalar, lanes.length);
  const chosen = placeIn(place.root, place.member, outer ? lanes.map((lane) => outer[lane]) : lanes);
  return { type, node, constant, place: chosen };
}

export function checkField(context: Context, base: Operand, name: Token): Operand {
  const { type } = base;
  const { text } = name;
  if (type.kind === 'struct') {
    const index = type.fields.findIndex((field) => field.name === text);
    if (index < 0)
      context.reject(
        name,
        `${type.name} has no member '${text}'; it has ${type.fields
          .slice(0, 12)
          .map((field) => field.name)
          .join(', ')}`,
      );
    return selectField(context, base, index);
  }
  if (!isScalarOrVector(type)) context.reject(name, `${type.name} has no member '${text}'`);
  if (type.kind === 'scalar') context.dialect.expect(PACK420, name, 'swizzles of a scalar');
  const letters = (LANE_NAMES.find((set) => set.includes(text[0])) ?? LANE_NAMES[0]).slice(0, type.rows);
  const lanes: number[] = [];
  for (let index = 0; index < text.length; index++) lanes.push(letters.indexOf(text[index]));
  if (lanes.length > 4 || lanes.includes(-1))
    context.reject(name, `${type.name} has no components '${text}'; use up to four letters of '${letters}'`);
  return swizzle(context, base, lanes);
}

/** A run-time index needs a reference, so a constant becomes a global table, and any other value a temporary. */
function spill(context: Context, node: Node): Node {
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

function checkRunTimeIndex(context: Context, span: Span, { type, place }: Operand): void {
  const { dialect } = context;
  const variable = place?.root?.variable;
  if (place?.implicit) context.reject(span, 'an array without a size takes only constant indices; declare its size');
  if (isOpaque(type) && dialect.has('130 300'))
    dialect.expect(SHADER5, span, 'run-time indices for arrays of samplers');
  if (variable?.block && !place?.member && variable.storage === 'uniform')
    dialect.require(SHADER5, span, 'run-time indices for arrays of blocks');
  if (variable?.storage === 'output' && context.stage === 'fragment' && type.kind === 'array')
    dialect.require('110 100-100', span, 'run-time indices for fragment outputs');
}

export function checkIndex(context: Context, span: Span, base: Operand, index: Operand): Operand {
  const { b } = context;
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
    if (!place) return valueOperand(b.extract(base.node, position), base.constant);
  }
  // Through a swizzle, the index first picks which of the variable's lanes is meant.
  const lanes = place?.lanes && b.constant(numericType('int', place.lanes.length), place.lanes);
  const position = lanes ? b.load(b.access(spill(context, lanes), index.node)) : index.node;
  const node = b.access(place ? base.node : spill(context, base.node), position);
  return placeOperand(context, node, place?.root, place?.member);
}

export function checkLength(context: Context, span: Span, { type, node, place }: Operand): Operand {
  const { b, dialect } = context;
  if (type.kind === 'vector' || type.kind === 'matrix')
    dialect.require('420 310 ARB_shading_language_420pack', span, `length() of ${type.name}`);
  else if (type.kind === 'array') dialect.require(ARRAY_VALUES, span, 'length() of an array');
  else context.reject(span, `${type.name} has no length(); only an array, a vector or a matrix has`);
  if (place?.implicit) context.reject(span, 'this array has no size yet; declare its size');
  return isUnsized(type)
    ? valueOperand(b.intrinsic(intrinsics.length, intType, [node]))
    : valueOperand(b.literal(intType, memberCount(type)), true);
}

export function checkMemory(context: Context, span: Span, { root, member }: Place, forbidden: MemoryQualifier): void {
  const holder = member ?? root?.variable;
  if (holder?.qualifiers.memory?.includes(forbidden))
    context.report.error(span, `'${holder.name}' is ${forbidden}; remove that qualifier`);
}

/** Why the operand has no value as a whole, if it has none. */
export function whyNotValue({ type, place }: Operand): string | undefined {
  if (isScalarOrVector(type)) return undefined;
  if (type.kind === 'void') return 'this expression is void, so it has no value';
  if (isUnsized(type)) return 'an array without a size can only be indexed; declare its size';
  if (place?.root?.variable.block && !place.member)
    return `the block ${elementType(type).name} is not a value; name one of its members`;
  return isOpaque(type) ? 'a sampler or an image can only be indexed, or passed to a function' : undefined;
}

/** The operand's value at this moment, without any check. */
export function snapshot({ b }: Context, operand: Operand): Operand {
  const { node, place } = operand;
  if (!place) return operand;
  return valueOperand(place.lanes ? b.swizzle(b.load(node), place.lanes) : b.load(node));
}

export function checkReadable(context: Context, span: Span, operand: Operand): void {
  const problem = whyNotValue(operand);
  if (problem) context.reject(span, problem);
  if (operand.place?.member) checkMemory(context, span, operand.place, 'writeonly');
}

export function load(context: Context, span: Span, operand: Operand): Operand {
  checkReadable(context, span, operand);
  return snapshot(context, operand);
}

function checkFragmentOutput(context: Context, span: Span, variable: Variable): void {
  if (variable === context.writtenOutput) return;
  const family = ({ name }: Variable): string => (name.startsWith('gl_') ? name : '');
  if (!/^(|gl_FragColor|gl_FragData)$/.test(family(variable))) return;
  context.writtenOutput ??= variable;
  if (family(context.writtenOutput) !== family(variable))
    context.report.error(
      span,
      `a shader cannot write both '${context.writtenOutput.name}' and '${variable.name}'; use one of them`,
    );
}

/** Checks that the operand can be assigned to, and notes that it is. */
export function checkWritable(context: Context, span: Span, operand: Operand): void {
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
  if (place.lanes?.some((lane, index, lanes) => lanes.indexOf(lane) !== index))
    context.reject(span, 'cannot write to a swizzle that repeats a component');
  checkMemory(context, span, place, 'readonly');
  if (storage === 'output' && context.stage === 'fragment') checkFragmentOutput(context, span, variable);
  if (!isOwnedByCall(variable)) context.mentions.set(variable, 'assigned');
}

export function store(context: Context, { node, place }: Operand, value: Node): void {
  context.effects++;
  context.b.store(node, value, node.type.kind === 'vector' ? place?.lanes : undefined);
}
