// A port is one input or output variable of the emitted shader. This file cuts a source variable into the pieces that
// a language accepts, and moves values between the source variable and its ports.

import type { Builder } from '../ir/builder.ts';
import { type Leaf, referenceTo } from '../ir/leaves.ts';
import { type Node, shapeOf } from '../ir/module.ts';
import { isSmall, isWide, promotedKind } from '../ir/scalars.ts';
import { isScalarOrVector, type NumericType, numericType, range, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

/** Some lanes of a port, or with no `lanes` all of it. */
export interface PortLanes {
  readonly port: Variable;
  readonly lanes?: readonly number[];
}

/** A piece of a source variable, and where its 32-bit words travel, in order. */
export interface Connection {
  readonly variable: Variable;
  readonly leaf: Leaf;
  readonly slots: readonly PortLanes[];
}

/** The types of the ports that carry a piece. A 64-bit vector goes as words, low first, four to a port, and a small kind promoted. */
export function portTypes(type: Type): Type[] {
  if (!isScalarOrVector(type)) return [type];
  if (!isWide(type.scalar))
    return [numericType(type.scalar === 'bool' ? 'uint' : promotedKind(type.scalar), type.rows)];
  return type.rows > 2
    ? [numericType('uint', 4), numericType('uint', type.rows * 2 - 4)]
    : [numericType('uint', type.rows * 2)];
}

/** Turns `Block.lights[1].pos` into `Block_lights_1_pos`. */
export const identifierFor = (leafName: string): string =>
  leafName.replace(/[.[\]]/g, (mark) => (mark === ']' ? '' : '_'));

const lanesUsed = ({ port, lanes }: PortLanes): readonly number[] => lanes ?? range((port.type as NumericType).rows);

export function receive(b: Builder, { variable, leaf, slots }: Connection): void {
  const { type } = leaf;
  const target = referenceTo(b, variable, leaf.path);
  const read = ({ port }: PortLanes): Node => b.load(b.reference(port));
  if (!isScalarOrVector(type)) {
    b.store(target, read(slots[0]));
    return;
  }
  const words = slots.flatMap((slot) => lanesUsed(slot).map((lane) => b.extract(read(slot), lane)));
  const half = (parity: number): Node => b.vector(...words.filter((_, index) => index % 2 === parity));
  const { scalar } = type;
  const value = isWide(scalar) ? b.join(scalar, half(0), half(1)) : b.bitcast(promotedKind(scalar), b.vector(...words));
  b.store(target, b.convert(scalar, value));
}

export function send(b: Builder, { variable, leaf, slots }: Connection): void {
  const value = b.load(referenceTo(b, variable, leaf.path));
  if (!isScalarOrVector(leaf.type)) {
    b.store(b.reference(slots[0].port), value);
    return;
  }
  const lanes = b.members(isSmall(leaf.type.scalar) ? b.promote(value) : value);
  const words = isWide(shapeOf(value).scalar) ? lanes.flatMap((lane) => [b.low(lane), b.high(lane)]) : lanes;
  for (const slot of slots) {
    const { scalar, rows } = slot.port.type as NumericType;
    const part = b.bitcast(scalar, b.vector(...words.splice(0, lanesUsed(slot).length)));
    b.store(b.reference(slot.port), part, rows > 1 ? slot.lanes : undefined);
  }
}
