// What the lifter is told about a register program, beside its instructions.

import type { ShaderConventions } from '../../ir/conventions.ts';
import type { Settings, Stage } from '../../ir/module.ts';
import type { Declaration, Register } from '../../ir/registers.ts';
import type { Qualifiers } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Surroundings } from '../../pipeline/parts.ts';

/** Gives the name by which the host knows something that each stage has apart, such as a constant. */
export const hostName = ({ otherStage }: Surroundings, stage: Stage, name: string): string =>
  otherStage && name ? `${stage}.${name}` : name;

/** What an input, output, system value or constant is to the host and to the other stage. */
export interface RegisterBinding {
  /** The name of the register as a vector of its own. Empty for a literal that is kept among constants. */
  readonly name: string;
  /**
   * If it is made of GLSL's built-ins instead, these from x on, separated by blanks: a number, `SIDE`, `_` for a lane that means
   * nothing, or a path without the `gl_`, such as `TexCoord[2]`, `Fog.end` or `TextureMatrix[1].row[3]`.
   */
  readonly parts?: string;
  readonly qualifiers?: Qualifiers;
  /** For `SourceRegister.declaration`. */
  readonly declaration?: string;
  /** Its bits are never an integer's, because it is interpolated. */
  readonly isFloat?: boolean;
}

/**
 * With `keepsRegisters`, each register of the interface is one whole vector, and what the language itself guarantees,
 * such as a fog option or a shift count's wrapping, is left to it.
 */
export interface AssemblyDialect extends Surroundings {
  readonly settings: Settings;
  readonly conventions: ShaderConventions;
  /** `declaration` is absent for a constant that lies between two declared ones. */
  bind(register: Register, declaration: Declaration | undefined): RegisterBinding;
  samplerName(unit: number): string;
  /** The inputs of the next stage, whose types and interpolation the outputs of the same name take on. */
  readonly consumers?: readonly Variable[];
  /** The product of 0 and anything is 0. */
  readonly zeroWins?: boolean;
}
