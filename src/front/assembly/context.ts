// What the parts of the lifter share while one procedure is lifted.

import type { Builder } from '../../ir/builder.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Node } from '../../ir/module.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import type { Declarations } from './declarations.ts';
import type { AssemblyDialect } from './reading.ts';
import type { RegisterFile } from './register-file.ts';
import type { Variables } from './variables.ts';

export interface Context {
  readonly b: Builder;
  readonly program: RegisterProgram;
  readonly language: AssemblyDialect;
  readonly report: Report;
  readonly declarations: Declarations;
  readonly variables: Variables;
  /** References, by unit. */
  readonly samplers: Map<number, Node>;
  readonly registers: RegisterFile;
}
