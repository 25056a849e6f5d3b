// What the checker knows while it reads one source, and how it goes on after an error. The passes of validate/ read
// its tables afterwards.

import { Builder } from '../../../ir/builder.ts';
import type { Report, Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import type { Node, Procedure } from '../../../ir/module.ts';
import { measure } from '../../../ir/type-limits.ts';
import type { NumericType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type {
  Declaration,
  ExpressionOf,
  FunctionDeclaration,
  ModuleSyntax,
  ValueDeclaration,
} from '../parse/syntax.ts';
import type { Type } from './types.ts';
import type { Value } from './value.ts';

export type Call = ExpressionOf<'call'>;

export interface Signature {
  readonly parameters: readonly Type[];
  readonly result: Type;
  /** Its parameters and its result carry what their attributes say, as qualifiers. */
  readonly procedure: Procedure;
}

/** Thrown once an error is reported, to give up the statement or the declaration that holds it. */
const ABANDONED = Symbol('abandoned');

export class Context {
  readonly b = new Builder();
  readonly report: Report;
  readonly syntax: ModuleSyntax;
  /** What each name gives, local or global: a `var` gives a reference. A faulty declaration is in none of these tables. */
  readonly values = new Map<ValueDeclaration, Value>();
  /** Structs and aliases. */
  readonly types = new Map<Declaration, Type>();
  readonly functions = new Map<FunctionDeclaration, Signature>();
  /** The IR's variable for each global `var`. Its `set` and `binding` qualifiers are the group and the binding. */
  readonly globals = new Map<ValueDeclaration, Variable>();
  /** The arguments of each call that has a pointer, a texture or a sampler among them. */
  readonly argumentsOf = new Map<Call, readonly Value[]>();
  /** False on the right of a `&&` or `||` that a constant cuts short, where types are checked and values are not. */
  isEvaluating = true;
  /** True outside functions and in types, where a value that depends on overrides must be one pure expression. */
  isInFormula = true;
  /** The module's globals so far, with those that the checker has made up. */
  readonly variables: Variable[] = [];
  /** The overrides that have an `@id`, by that. */
  readonly overrideIds = new Map<number, ValueDeclaration>();
  /** For a constant array, its name, and once it is indexed at run time a reference to the variable that holds it. */
  readonly tables = new Map<Value, string | Node>();
  /** What each abstract array or struct was last converted to, since a long table may be used many times. */
  readonly conversions = new Map<Value, Value>();
  /** Those that have been reported. */
  readonly unknownNames = new Set<string>();
  readonly #composites = new Map<Value, Node>();
  #work = 0;

  constructor(syntax: ModuleSyntax, report: Report) {
    this.syntax = syntax;
    this.report = report;
  }

  abandon(): never {
    throw ABANDONED;
  }

  /** Reports an error and gives up the statement. */
  reject(span: Span, message: string): never {
    this.report.error(span, message);
    this.abandon();
  }

  /** For a fault in the value of a constant. It returns if the value is never used, and the caller then gives any. */
  rejectEvaluation(span: Span, message: string): void {
    if (this.isEvaluating) this.reject(span, message);
  }

  /** For a `catch` that goes on after what was given up. Any other error passes through. */
  recover(error: unknown): void {
    if (error !== ABANDONED) throw error;
  }

  /** Gives nothing if `check` is given up. Code that runs for every statement saves the closure by using `recover`. */
  attempt<Result>(check: () => Result): Result | undefined {
    try {
      return check();
    } catch (error) {
      this.recover(error);
      return undefined;
    }
  }

  /** Counts work that the Builder never sees, and that a short text can ask for without end. */
  spend(span: Span, steps: number, advice = 'use smaller arrays, or copy whole ones less often'): void {
    this.#work += steps;
    if (this.#work > limits.passWork)
      this.report.fail(span, `compiling this takes more than the limit of ${limits.passWork} steps; ${advice}`);
  }

  /** The IR's node for any value. Convert an abstract one first. */
  nodeOf(value: Value): Node {
    const { type, lanes, members } = value;
    if (lanes) return this.b.constant(type.ir as NumericType, lanes);
    if (!members) return value.node as Node;
    let node = this.#composites.get(value);
    if (!node) {
      node = this.b.construct(
        type.ir,
        members.map((member) => this.nodeOf(member)),
      );
      this.#composites.set(value, node);
    } else {
      // The output spells a constant out at each use.
      this.spend(this.b.span, measure(type.ir).scalars);
    }
    return node;
  }
}
