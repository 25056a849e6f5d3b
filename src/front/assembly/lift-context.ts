// What the parts of the lifter share while one procedure is lifted.

import type { Builder } from '../../ir/builder.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Node } from '../../ir/module.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import type { AssemblyDialect } from './assembly-dialect.ts';
import type { Declarations } from './declared-registers.ts';
import type { RegisterValues } from './register-values.ts';
import type { RegisterVariables } from './register-variables.ts';

export interface LiftContext {
  readonly b: Builder;
  readonly program: RegisterProgram;
  readonly language: AssemblyDialect;
  readonly report: Report;
  readonly declarations: Declarations;
  readonly variables: RegisterVariables;
  /** References, by unit. */
  readonly samplers: Map<number, Node>;
  readonly registers: RegisterValues;
}
