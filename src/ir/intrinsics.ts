// Every intrinsic that a front end can emit, each exported under its own name. A back end may define more, for the
// last steps before it prints.

import { defineIntrinsic, type Intrinsic } from './intrinsic.ts';
import { add, and, max, min, or, xor } from './operations.ts';

/** The number of elements in a run-time sized array, as an int. */
export const length = defineIntrinsic('length', { subject: 'memory' });

/**
 * WGSL's `discard`. The fragment is dropped and writes no more memory, but its code runs on, so that its neighbours'
 * derivatives stay right. The jump `discard` is GLSL's, which stops.
 */
export const demote = defineIntrinsic('demote', { hasEffect: true });

export const barrier = defineIntrinsic('barrier', { waits: true, orders: ['shared'] });
export const memoryBarrier = defineIntrinsic('memoryBarrier', { orders: ['shared', 'buffer', 'image'] });
export const groupMemoryBarrier = defineIntrinsic('groupMemoryBarrier', { orders: ['shared', 'buffer', 'image'] });
export const memoryBarrierShared = defineIntrinsic('memoryBarrierShared', { orders: ['shared'] });
export const memoryBarrierBuffer = defineIntrinsic('memoryBarrierBuffer', { orders: ['buffer'] });
export const memoryBarrierImage = defineIntrinsic('memoryBarrierImage', { orders: ['image'] });

/** Each gives the value from before its update. A compare-exchange takes the expected value and then the new one. */
function atomic(name: string, update: Intrinsic['update']): Intrinsic {
  const count = update === 'compareExchange' ? 2 : 1;
  const values = [count, count] as const;
  return defineIntrinsic(name, { subject: 'memory', values, reads: true, writes: true, update, features: ['atomics'] });
}

export const atomicAdd = atomic('atomicAdd', add);
export const atomicMin = atomic('atomicMin', min);
export const atomicMax = atomic('atomicMax', max);
export const atomicAnd = atomic('atomicAnd', and);
export const atomicOr = atomic('atomicOr', or);
export const atomicXor = atomic('atomicXor', xor);
export const atomicExchange = atomic('atomicExchange', 'exchange');
export const atomicCompSwap = atomic('atomicCompSwap', 'compareExchange');

const onImage = (name: string, traits: Partial<Intrinsic>): Intrinsic =>
  defineIntrinsic(name, { subject: 'image', features: ['images'], ...traits });

export const imageSize = onImage('imageSize', {});
export const imageSamples = onImage('imageSamples', {});
// The values of the others start with the coordinate, and for a multisampled image the index of the sample.
export const imageLoad = onImage('imageLoad', { values: [1, 2], reads: true });
export const imageStore = onImage('imageStore', { values: [2, 3], writes: true });

const imageAtomic = (name: string, { values: [count], update }: Intrinsic): Intrinsic =>
  onImage(name, { values: [count + 1, count + 2], reads: true, writes: true, update, features: ['atomics', 'images'] });

export const imageAtomicAdd = imageAtomic('imageAtomicAdd', atomicAdd);
export const imageAtomicMin = imageAtomic('imageAtomicMin', atomicMin);
export const imageAtomicMax = imageAtomic('imageAtomicMax', atomicMax);
export const imageAtomicAnd = imageAtomic('imageAtomicAnd', atomicAnd);
export const imageAtomicOr = imageAtomic('imageAtomicOr', atomicOr);
export const imageAtomicXor = imageAtomic('imageAtomicXor', atomicXor);
export const imageAtomicExchange = imageAtomic('imageAtomicExchange', atomicExchange);
export const imageAtomicCompSwap = imageAtomic('imageAtomicCompSwap', atomicCompSwap);

const interpolation = (name: string, count: number): Intrinsic =>
  defineIntrinsic(name, { subject: 'input', values: [count, count], reads: true, features: ['interpolateAt'] });

export const interpolateAtCentroid = interpolation('interpolateAtCentroid', 0);
export const interpolateAtSample = interpolation('interpolateAtSample', 1);
export const interpolateAtOffset = interpolation('interpolateAtOffset', 1);
