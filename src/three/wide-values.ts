// TSL has no 64-bit types, so such a value is a `uvec2` node for each of its lanes, with the low word first.

import { attribute, uniform, uvec2 } from 'three/tsl';
import { type Node, Vector2 } from 'three/webgpu';
import { checkCount, type NumericShape, parseTypeName, writeLane } from '../runtime/encode-lanes.ts';
import { type NumericValue, scalarsIn } from '../runtime/values.ts';
import { partsOf } from './attributes.ts';

export class WideValue {
  /** Such as `double`, `dvec3` or `uint64_t`, or the same in WGSL's spelling. */
  readonly type: string;
  readonly lanes: readonly Node[];

  constructor(type: string, lanes: readonly Node[]) {
    this.type = type;
    this.lanes = lanes;
  }
}

export type WideUniform<Value extends NumericValue = NumericValue> = WideValue & { value: Value };

function shapeOfWide(type: string): NumericShape {
  const shape = parseTypeName(type);
  if (shape.width === 2 && shape.columns === 1) return shape;
  throw new TypeError(`'${type}' is no 64-bit scalar or vector, such as 'double', 'dvec3' or 'uint64_t'`);
}

const scratch = new DataView(new ArrayBuffer(8));

/** The two words of each lane. `name` is what the value is for. */
function wordsOf(name: string, type: string, value: NumericValue): [number, number][] {
  const { kind, rows } = shapeOfWide(type);
  const lanes = Array.from(scalarsIn(name, value));
  checkCount(name, lanes.length, rows);
  return lanes.map((lane) => {
    writeLane(scratch, 0, kind, lane);
    return [scratch.getUint32(0, true), scratch.getUint32(4, true)];
  });
}

export const wideConstant = (name: string, type: string, value: NumericValue): WideValue =>
  new WideValue(
    type,
    wordsOf(name, type, value).map(([low, high]) => uvec2(low, high)),
  );

/** As TSL's `uniform`: set `value`, or change it in place, and the next render has it. */
export function wideUniform<Value extends NumericValue>(value: Value, type: string): WideUniform<Value> {
  const lanes = wordsOf(type, type, value).map((_, lane): Node => {
    const words = new Vector2();
    return uniform(words, 'uvec2' as 'vec2').onObjectUpdate(() => words.set(...wordsOf(type, type, wide.value)[lane]));
  });
  const wide: WideUniform<Value> = Object.assign(new WideValue(type, lanes), { value });
  return wide;
}

/** Reads what `setWideAttribute` gave a geometry. */
export function wideAttribute(name: string, type: string): WideValue {
  const lanes = partsOf(name, shapeOfWide(type).rows).flatMap((part) => {
    if (part.words === 2) return [attribute<'uvec2'>(part.name, 'uvec2')];
    const both = attribute<'uvec4'>(part.name, 'uvec4');
    return [both.xy, both.zw];
  });
  return new WideValue(type, lanes);
}
