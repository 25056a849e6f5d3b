// The intrinsics that only WGSL has, under WGSL's names. WGSL's reader and the passes of its back end make them, and
// its printer calls them as they are. For other targets, lower-wgsl-functions turns them into the common ones.

import { defineIntrinsic } from './intrinsic.ts';
import { subtract } from './operations.ts';
import type { StructType, Type } from './types.ts';
import { boolType } from './types.ts';

/** `bool()`: a false that the Builder does not fold. */
export const opaqueFalse = defineIntrinsic('bool', {});

export const arrayLength = defineIntrinsic('arrayLength', { subject: 'memory' });
export const atomicLoad = defineIntrinsic('atomicLoad', { subject: 'memory', reads: true, hasEffect: true });
export const atomicStore = defineIntrinsic('atomicStore', { subject: 'memory', values: [1, 1], writes: true });
export const atomicSub = defineIntrinsic('atomicSub', {
  subject: 'memory',
  values: [1, 1],
  reads: true,
  writes: true,
  update: subtract,
});
export const atomicCompareExchangeWeak = defineIntrinsic('atomicCompareExchangeWeak', {
  subject: 'memory',
  values: [2, 2],
  reads: true,
  writes: true,
  update: 'compareExchange',
});

const exchanges = new WeakSet<Type>();

/** The result of `atomicCompareExchangeWeak`. It has no name and is never declared, so it is taken apart at once. */
export function exchangeType(type: Type): StructType {
  const fields = [
    { name: 'old_value', type, qualifiers: {} },
    { name: 'exchanged', type: boolType, qualifiers: {} },
  ];
  const result: StructType = { kind: 'struct', name: '', fields };
  exchanges.add(result);
  return result;
}

export const isExchange = (type: Type): type is StructType => exchanges.has(type);

export const workgroupBarrier = defineIntrinsic('workgroupBarrier', { waits: true, orders: ['shared'] });
export const storageBarrier = defineIntrinsic('storageBarrier', { waits: true, orders: ['buffer'] });
export const textureBarrier = defineIntrinsic('textureBarrier', { waits: true, orders: ['image'] });
export const workgroupUniformLoad = defineIntrinsic('workgroupUniformLoad', {
  subject: 'memory',
  reads: true,
  waits: true,
});

export const textureNumLayers = defineIntrinsic('textureNumLayers', { subject: 'image' });
export const textureLoad = defineIntrinsic('textureLoad', { subject: 'image', values: [1, 2], reads: true });
export const textureStore = defineIntrinsic('textureStore', { subject: 'image', values: [2, 3], writes: true });
