// What an output language allows of a stage's inputs and outputs.

import type { Type } from '../ir/types.ts';

export type Role = 'attribute' | 'varying' | 'color';

export interface InterfaceDialect {
  /** Whether the language takes a matrix, or an array of 32-bit scalars, vectors or matrices, as one variable. */
  keeps(type: Type, role: Role): boolean;
  /** A name that the language allows, and the same one each time. The argument may hold `gl_` and `__`. */
  legalName(name: string): string;
  /** Varyings meet by their names, and not by their locations. */
  readonly matchesByName?: boolean;
  /** For the reflection's `emittedType`. */
  spell(type: Type): string;
}
