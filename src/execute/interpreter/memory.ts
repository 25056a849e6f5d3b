// Storage buffers and shared variables: bytes that all invocations see, laid out as a host lays them out.
// A read past the end of a buffer gives zero, and a write there is dropped.

import { type Layout, layOut, memberAt, packingOf } from '../../ir/layout.ts';
import { leavesOf } from '../../ir/leaves.ts';
import { type Node, type NodeOf, rootVariable, shapeOf } from '../../ir/module.ts';
import type { Lane } from '../../ir/operation.ts';
import { stepsOf } from '../../ir/queries.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { bytesOf } from '../../ir/scalars.ts';
import { elementType, memberCount, range } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { floatToHalf, halfToFloat } from '../../support/halves.ts';
import { atomicUpdate } from './atomics.ts';
import type { Action, Slots } from './batch.ts';
import type { Frame } from './frame.ts';
import { scalarCount } from './scalars.ts';

export interface StoredScalar {
  offset: number;
  scalar: ScalarKind;
}

interface Address {
  layout: Layout;
  /** The bytes that an invocation's reference leads into, and where. */
  locate(invocation: number): [bytes: DataView, offset: number];
}

const ACCESSORS = {
  bool: 'Uint32',
  int: 'Int32',
  uint: 'Uint32',
  float: 'Float32',
  int64: 'BigInt64',
  uint64: 'BigUint64',
  double: 'Float64',
  int8: 'Int8',
  uint8: 'Uint8',
  int16: 'Int16',
  uint16: 'Uint16',
  float16: 'Uint16',
} as const;

const NO_BYTES = new DataView(new ArrayBuffer(0));
const ZEROS = new DataView(new ArrayBuffer(8));

const fits = (bytes: DataView, offset: number, scalar: ScalarKind): boolean =>
  offset + bytesOf(scalar) <= bytes.byteLength;

export function readScalar(bytes: DataView, offset: number, scalar: ScalarKind): Lane {
  if (!fits(bytes, offset, scalar)) return readScalar(ZEROS, 0, scalar);
  const lane = bytes[`get${ACCESSORS[scalar]}`](offset, true);
  if (scalar === 'float16') return halfToFloat(Number(lane));
  return scalar === 'bool' ? Number(lane !== 0) : lane;
}

function writeScalar(bytes: DataView, offset: number, scalar: ScalarKind, lane: Lane): void {
  const stored = scalar === 'float16' ? floatToHalf(Number(lane)) : lane;
  if (fits(bytes, offset, scalar)) bytes[`set${ACCESSORS[scalar]}`](offset, stored as never, true);
}

/** Each scalar of a value, in order. */
export function storedScalars(layout: Layout, start = 0): StoredScalar[] {
  const { type } = layout;
  if (type.kind === 'scalar') return [{ offset: start, scalar: type.scalar }];
  return range(memberCount(type)).flatMap((index) => {
    const member = memberAt(layout, index);
    return storedScalars(member.layout, start + member.offset);
  });
}

/** The layout of a shared variable, of a WGSL buffer or of one block, by the type that it has now. */
export function layOutVariable(variable: Variable): Layout {
  if (!variable.block) return layOut(variable.type, packingOf(variable));
  return layOut(elementType(variable.type), packingOf(variable), variable.qualifiers.rowMajor);
}

/** Each scalar of a uniform buffer, or of one block, in order. */
export const readVariable = (variable: Variable, bytes: DataView): Lane[] =>
  storedScalars(layOutVariable(variable)).map(({ offset, scalar }) => readScalar(bytes, offset, scalar));

/** What a host calls a block, or each one of an array of blocks. */
export function blockNames(variable: Variable): string[] {
  if (!variable.block) return [variable.name];
  const named = { ...variable, name: variable.block.name, block: undefined };
  return leavesOf(named, ({ kind }) => kind === 'array').map(({ name }) => name);
}

function addressOf(frame: Frame, reference: Node): Address {
  const { batch } = frame;
  const resolved = frame.resolve(reference);
  const variable = rootVariable(resolved);
  const steps = stepsOf(resolved);
  let layout = layOutVariable(variable);
  const moves = steps.map(({ type, args: [base, index] }) => {
    const [slot] = frame.value(index);
    const count = memberCount(base.type) || Infinity;
    const outer = layout;
    const picksBlock = variable.block !== undefined && elementType(type) === elementType(variable.type);
    if (!picksBlock) layout = memberAt(outer, index.kind === 'constant' ? Number(index.data[0]) : 0).layout;
    return { slot, count, outer, picksBlock };
  });
  const locate: Address['locate'] = (invocation) => {
    let block = 0;
    let offset = 0;
    for (const { slot, count, outer, picksBlock } of moves) {
      const index = Math.max(0, Math.min(batch.cells[slot + invocation], count - 1));
      if (picksBlock) block = block * count + index;
      else offset += memberAt(outer, index).offset;
    }
    return [batch.memory.get(variable)?.[block] ?? NO_BYTES, offset];
  };
  return { layout, locate };
}

export function loadMemory(frame: Frame, reference: Node, actions: Action[]): Slots {
  const { batch } = frame;
  const { layout, locate } = addressOf(frame, reference);
  const scalars = storedScalars(layout);
  const result = batch.reserve(scalarCount(reference.type));
  const load = (invocation: number): void => {
    const [bytes, start] = locate(invocation);
    scalars.forEach(({ offset, scalar }, index) => {
      batch.view(scalar)[result[index] + invocation] = readScalar(bytes, start + offset, scalar);
    });
  };
  actions.push(batch.forActive(load));
  return result;
}

export function storeMemory(frame: Frame, reference: Node, value: Slots, lanes?: readonly number[]): Action {
  const { batch } = frame;
  const { layout, locate } = addressOf(frame, reference);
  const all = storedScalars(layout);
  const scalars = lanes?.map((lane) => all[lane]) ?? all;
  return batch.forActive((invocation) => {
    if (batch.helpers[invocation]) return;
    const [bytes, start] = locate(invocation);
    scalars.forEach(({ offset, scalar }, index) => {
      writeScalar(bytes, start + offset, scalar, batch.view(scalar)[value[index] + invocation]);
    });
  });
}

export function compileAtomic(frame: Frame, node: NodeOf<'intrinsic'>): Action {
  const { batch } = frame;
  const [reference, ...values] = node.args;
  const { locate } = addressOf(frame, reference);
  const { scalar } = shapeOf(reference);
  const operands = values.map((value) => frame.value(value)[0]);
  const [result] = frame.result(node);
  return batch.forActive((invocation) => {
    const view = batch.view(scalar);
    const [bytes, offset] = locate(invocation);
    const old = readScalar(bytes, offset, scalar);
    view[result + invocation] = old;
    if (batch.helpers[invocation]) return;
    const lanes = operands.map((slot) => view[slot + invocation]);
    writeScalar(bytes, offset, scalar, atomicUpdate(node.data, scalar, old, lanes));
  });
}

/** The length of a run-time sized array. */
export function compileLength(frame: Frame, node: NodeOf<'intrinsic'>): Action {
  const { batch } = frame;
  const { layout, locate } = addressOf(frame, node.args[0]);
  const [result] = frame.result(node);
  return batch.forActive((invocation) => {
    const [bytes, offset] = locate(invocation);
    batch.cells[result + invocation] = Math.max(0, Math.floor((bytes.byteLength - offset) / layout.stride));
  });
}
