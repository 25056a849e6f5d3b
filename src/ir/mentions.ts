// What the text of a source does with each global variable, even in code that can never run. GLSL calls this static
// use, and its link rules depend on it.

import type { Module } from './module.ts';
import { sourceOf, type Variable } from './variable.ts';

export type Mention = 'declared' | 'named' | 'assigned';

/** A variable that has no entry was added by a pass, which adds only what it uses. */
export const isMentioned = ({ mentions }: Module, variable: Variable): boolean =>
  mentions?.get(sourceOf(variable)) !== 'declared';

/** Takes an output. */
export const isAssigned = ({ mentions }: Module, variable: Variable): boolean =>
  (mentions?.get(sourceOf(variable)) ?? 'assigned') === 'assigned';
