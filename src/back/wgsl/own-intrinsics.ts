// The intrinsics that only WGSL has, under WGSL's names. The passes make them, and the printer calls them as they are.

import { defineIntrinsic } from '../../ir/intrinsic.ts';

/** `bool()`: a false that the Builder does not fold. */
export const opaqueFalse = defineIntrinsic('bool', {});

export const arrayLength = defineIntrinsic('arrayLength', { subject: 'memory' });
export const atomicLoad = defineIntrinsic('atomicLoad', { subject: 'memory', reads: true, hasEffect: true });
export const atomicStore = defineIntrinsic('atomicStore', { subject: 'memory', values: [1, 1], writes: true });
export const atomicCompareExchangeWeak = defineIntrinsic('atomicCompareExchangeWeak', {
  subject: 'memory',
  values: [2, 2],
  reads: true,
  writes: true,
  update: 'compareExchange',
});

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
