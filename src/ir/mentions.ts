// What the text of a source does with each global variable, even in code that can never run. GLSL calls this static
// use, and its link rules depend on it.

import type { Module } from './module.ts';
import { sourceOf, type Variable } from './variable.ts';

export type Mention = 'declared' | 'named' | 'assigned';

/** A variable has no entry if it was made only because the code uses it, as those of passes and of assembly are. */
export const mentionOf = ({ mentions }: Module, variable: Variable): Mention =>
  mentions?.get(sourceOf(variable)) ?? (variable.storage === 'output' ? 'assigned' : 'named');

export const isMentioned = (module: Module, variable: Variable): boolean => mentionOf(module, variable) !== 'declared';

export const isAssigned = (module: Module, variable: Variable): boolean => mentionOf(module, variable) === 'assigned';
