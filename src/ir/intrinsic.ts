// How an intrinsic is defined. Where an operation only computes a value, an intrinsic touches memory or other
// invocations. Passes ask these fields what one does; its name is for people.

import type { Feature } from './features.ts';
import type { Operation } from './operation.ts';

export type Memory = 'shared' | 'buffer' | 'image';

export interface Intrinsic {
  /** As GLSL calls it, if GLSL has it. */
  readonly name: string;
  /** What the first argument refers to: a place in shared or buffer memory, an image, or a fragment input. */
  readonly subject: 'memory' | 'image' | 'input' | undefined;
  /** The least and the most arguments that are values. They follow the subject. */
  readonly values: readonly [least: number, most: number];
  /** Whether it reads, and whether it writes, what the subject holds. Asking for a size does neither. */
  readonly reads: boolean;
  readonly writes: boolean;
  /** Whether it must run even if nothing uses its result. */
  readonly hasEffect: boolean;
  /** For an atomic update: how the new value follows from the old one and the arguments. */
  readonly update: Operation | 'exchange' | 'compareExchange' | undefined;
  /** For a barrier: the memory whose earlier writes it makes visible. */
  readonly orders: readonly Memory[];
  /** Whether it waits until every invocation of the workgroup has arrived. */
  readonly waits: boolean;
  /** Set for a GLSL function that a preset's host defines, in text that it puts ahead of the output. */
  readonly isHosted: boolean;
  /** What a machine must have for it. */
  readonly features: readonly Feature[];
}

export function defineIntrinsic(name: string, traits: Partial<Intrinsic>): Intrinsic {
  const { subject, values = [0, 0], reads = false, writes = false, update, orders = [], waits = false } = traits;
  const { hasEffect = writes || waits || orders.length > 0, features = [], isHosted = false } = traits;
  return { name, subject, values, reads, writes, hasEffect, update, orders, waits, isHosted, features };
}
