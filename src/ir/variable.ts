// A variable holds only what it means. What one step knows about it, such as its register or its name in the output, is
// in a table of that step.

import type { BuiltIn } from './built-ins.ts';
import type { Span } from './diagnostics.ts';
import type { Constant, Stage } from './module.ts';
import type { Formula } from './overrides.ts';
import type { Qualifiers, Type } from './types.ts';

/**
 * `local` and `parameter` belong to one call, and `private` to one invocation. A `uniform` with a `block` is a uniform
 * block, and a `buffer` is a storage block. What is read before it is written is zero, but for `shared`.
 * overrides.ts explains `override`.
 *
 * In WGSL a buffer is a variable of any type. It has no `block`, and its `packing` is `wgsl`.
 */
export type Storage =
  'local' | 'parameter' | 'private' | 'uniform' | 'buffer' | 'shared' | 'input' | 'output' | 'override';

/**
 * What a reference parameter, such as a pointer of WGSL, may be given. The parameter's `type` is that of the memory, and
 * the code uses it like any other variable. Its argument is a reference to a variable or to any part of one, whose
 * indices keep the values that they had at the call. It holds no texture, sampler or image.
 *
 * As in WGSL, a call never gives a second name to memory that it writes:
 * - if it writes through a parameter, no other argument leads into the same variable;
 * - if it reaches a global both by name and through a parameter, it only reads it.
 *
 * So a pass may treat the parameter as a variable of its own. The pass remove-reference-parameters takes them away.
 */
export interface Referent {
  /** `local` also covers the caller's own value parameters. */
  readonly storage: 'local' | 'private' | 'shared' | 'uniform' | 'buffer';
  /** Whether the procedure is allowed to write through it. It need not do so. */
  readonly writable: boolean;
}

export interface Variable {
  /** As the user spelt it. Not unique, and never what decides its meaning. */
  readonly name: string;
  readonly type: Type;
  readonly storage: Storage;
  readonly qualifiers: Qualifiers;
  readonly span: Span;
  /** What it is to the GPU or to the graphics API, if it is not the user's own. */
  readonly builtIn?: BuiltIn;
  /** For a `private`, a `uniform` or an `override`. A global initializer that is not constant is a store in `Module.setup`. */
  readonly initializer?: Constant;
  /** In place of `initializer`, for a `private` or an `override` whose first value depends on overrides. */
  readonly formula?: Formula;
  /** On a shared array whose length a pipeline can change. Its type has the length that the overrides' defaults give. */
  readonly lengthFormula?: Formula;
  /**
   * An interface block is one variable. Its type is a struct with the block's name, or an array of that struct. Its
   * `name` is the instance name, or the block's name when there is none.
   */
  readonly block?: {
    name: string;
    hasInstanceName: boolean;
    /** Set if another stage has a block of this name which is not this one. */
    onlyIn?: Stage;
  };
  /** A parameter's direction. */
  readonly direction?: 'in' | 'out' | 'inout';
  /** Makes a parameter a reference parameter, which has no `direction`. */
  readonly refersTo?: Referent;
  /** Made by the compiler, so its name is only a hint. */
  readonly synthetic?: boolean;
  /** The variable as the source declared it, if this one stands in for it. Tables about variables are keyed by that one. */
  readonly origin?: Variable;
  /** What the host calls the elements of a uniform array, where that is not the array's name and an index. An empty name is not the host's to set. */
  readonly elementNames?: readonly string[];
}

export const isOwnedByCall = ({ storage }: Variable): boolean => storage === 'local' || storage === 'parameter';

export const sourceOf = (variable: Variable): Variable => variable.origin ?? variable;

/** A variable that stands in for this one, and that the tables about it still know. */
export const derive = (variable: Variable, changes: Partial<Variable>): Variable => ({
  ...variable,
  ...changes,
  origin: sourceOf(variable),
});

/** A name for it as an ordinary variable. GLSL reserves the prefix of its built-ins. */
export const plainName = ({ name, builtIn }: Variable): string => (builtIn ? name.replace(/^gl_/, '') : name);
