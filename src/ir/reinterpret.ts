// The bits of a scalar or a vector as lanes of another width. The first lane has the lowest bits.

import type { Builder } from './builder.ts';
import { type Node, shapeOf } from './module.ts';
import { bitsOf, isWide, kindOf, type ScalarKind } from './scalars.ts';
import { range } from './types.ts';

/** The value's bits as uints of 32 bits each, or of what there is. */
function wordsOf(b: Builder, value: Node): Node[] {
  const width = bitsOf(shapeOf(value).scalar);
  if (width === 64) return b.members(value).flatMap((lane) => [b.low(lane), b.high(lane)]);
  const words: Node[] = [];
  b.members(b.convert('uint', b.bitcast(kindOf('unsigned', width), value))).forEach((lane, index) => {
    const start = index * width;
    words[start >> 5] = b.or(words[start >> 5] ?? 0, b.shiftLeft(lane, start & 31));
  });
  return words;
}

/** The bits must fill from one to four lanes of the new kind. */
export function reinterpret(b: Builder, scalar: ScalarKind, value: Node): Node {
  const { scalar: from, rows } = shapeOf(value);
  const width = bitsOf(scalar);
  if (width === bitsOf(from)) return b.bitcast(scalar, value);
  const words = wordsOf(b, value);
  const lanes = range((rows * bitsOf(from)) / width);
  if (isWide(scalar)) return b.vector(...lanes.map((lane) => b.join(scalar, words[2 * lane], words[2 * lane + 1])));
  return b.bitcast(
    scalar,
    b.vector(...lanes.map((lane) => b.shiftRight(words[(lane * width) >> 5], (lane * width) & 31))),
  );
}
