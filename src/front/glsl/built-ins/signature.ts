// What a function takes, and for a built-in how its call is built.

import type { Builder } from '../../../ir/builder.ts';
import type { Report, Span } from '../../../ir/diagnostics.ts';
import type { Node, SeparateOperands, Stage, TextureAction, TextureOperands } from '../../../ir/module.ts';
import type { MemoryQualifier, Type } from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import type { Dialect } from '../dialect/dialect.ts';

/** Only built-ins have the last three: a constant expression, memory that an atomic changes, and a fragment input. */
export type Mode = 'in' | 'out' | 'inout' | 'constant' | 'memory' | 'input';

export interface FunctionSignature {
  readonly types: readonly Type[];
  readonly modes: readonly Mode[];
  readonly needs?: readonly Availability[];
  readonly stage?: Stage;
}

export function takesExactly({ types }: FunctionSignature, given: readonly Type[]): boolean {
  if (types.length !== given.length) return false;
  for (let index = 0; index < types.length; index++) if (types[index] !== given[index]) return false;
  return true;
}

/** What a built-in function may ask of the checker. */
export interface CallSite {
  readonly dialect: Dialect;
  readonly report: Report;
  readonly vulkan?: { separate(action: TextureAction, operands: TextureOperands): TextureOperands | SeparateOperands };
  /** Reports an error and gives up the statement. */
  reject(span: Span, message: string): never;
}

export interface Emit {
  /** Takes the arguments that are not `out`. A list is the result, if there is one, and then the `out` values. */
  (b: Builder, args: Node[], name: string, site: CallSite): Node | [Node | undefined, ...Node[]];
  /** Built-in variables whose values it takes after the arguments. */
  globals?: readonly string[];
  /** The call is no constant expression, even if its arguments are. */
  isNeverConstant?: boolean;
}

export interface BuiltinSignature extends FunctionSignature {
  readonly emit: Emit;
  /** The qualifiers that the image in the first argument must not have. */
  readonly forbids?: readonly MemoryQualifier[];
}
