// A 64-bit attribute reaches a shader as unsigned words, of which one attribute holds at most four.

import { type BufferGeometry, InstancedInterleavedBuffer, InterleavedBuffer, InterleavedBufferAttribute } from 'three';

export type WideArray = Float64Array | BigInt64Array | BigUint64Array;

/** The attributes that carry `lanes` 64-bit numbers, named as the compiler names them. */
export const partsOf = (name: string, lanes: number): { name: string; words: number }[] =>
  [
    { name, words: Math.min(2 * lanes, 4) },
    { name: `${name}_2`, words: 2 * lanes - 4 },
  ].filter(({ words }) => words > 0);

/**
 * Feeds an attribute of 1 to 4 doubles or 64-bit integers. The geometry shares the array's memory, so after a change to
 * the array, set `needsUpdate` on the buffer that this returns. With `meshPerAttribute`, it advances per instance.
 */
export function setWideAttribute(
  geometry: BufferGeometry,
  name: string,
  array: WideArray,
  itemSize: number,
  meshPerAttribute?: number,
): InterleavedBuffer {
  if (array.BYTES_PER_ELEMENT !== 8)
    throw new TypeError(`'${name}' takes a Float64Array, a BigInt64Array or a BigUint64Array`);
  if (![1, 2, 3, 4].includes(itemSize) || array.length % itemSize)
    throw new RangeError(
      `'${name}' has ${array.length} numbers, which are no items of ${itemSize}; an item has 1 to 4`,
    );
  const words = new Uint32Array(array.buffer, array.byteOffset, 2 * array.length);
  const buffer = meshPerAttribute
    ? new InstancedInterleavedBuffer(words, 2 * itemSize, meshPerAttribute)
    : new InterleavedBuffer(words, 2 * itemSize);
  partsOf(name, itemSize).forEach((part, index) => {
    geometry.setAttribute(part.name, new InterleavedBufferAttribute(buffer, part.words, 4 * index));
  });
  return buffer;
}
