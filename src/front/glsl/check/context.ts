// What the checker knows while it reads one source: the scopes, the module so far, and how to go on after an error.

import { Builder } from '../../../ir/builder.ts';
import type { Report, Span } from '../../../ir/diagnostics.ts';
import type { Mention } from '../../../ir/mentions.ts';
import type {
  Constant,
  ModuleDraft,
  Node,
  Procedure,
  SeparateOperands,
  Stage,
  TextureAction,
  TextureOperands,
} from '../../../ir/module.ts';
import type { Field, Precision, Qualifiers, Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { nearest } from '../../../support/nearest.ts';
import type { BuiltinSignature, FunctionSignature } from '../built-ins/signature.ts';
import type { Dialect } from '../dialect/dialect.ts';
import { isKeyword, isToleratedWord } from '../dialect/keywords.ts';
import type { ExpressionOf, StatementSyntax, Token } from '../parse/syntax.ts';
import type { ImplicitArray } from './implicit-arrays.ts';
import { Scopes } from './scopes.ts';

export interface VariableMeaning {
  kind: 'variable';
  variable: Variable;
  /** For a member of a block that has no instance name, its place in the block. */
  readonly member: number | undefined;
  readonly isConst: boolean;
  uses: number;
  /** What the name gave when it was last used, unless its type may still change. */
  term: Term | undefined;
}

export const meaningOf = (variable: Variable, isConst = false, member?: number): VariableMeaning => ({
  kind: 'variable',
  variable,
  member,
  isConst,
  uses: 0,
  term: undefined,
});

export interface UserSignature extends FunctionSignature {
  procedure: Procedure;
  /** The parameters' qualifiers and the result's precision, which every declaration must repeat. */
  qualifiers: string;
}

/** What a name stands for. A `broken` one had a faulty declaration, so its uses say only `reason`, if that. */
export type NameMeaning =
  | VariableMeaning
  /** `open` gives the value as a pipeline will compute it, if specialization constants may still change it. */
  | { kind: 'constant'; value: Constant; open?: () => Term | undefined }
  | { kind: 'type'; type: Type }
  | { kind: 'function'; signatures: UserSignature[] }
  | { kind: 'block'; interfaces: string[] }
  | { kind: 'precision'; precision: Precision }
  | { kind: 'broken'; reason?: string };

/** The declarations that a preset makes when their names are first used. */
export interface Prelude {
  readonly variables: ReadonlyMap<string, Pick<Variable, 'storage' | 'type'>>;
  readonly functions?: ReadonlyMap<string, BuiltinSignature>;
}

/** What Vulkan's GLSL adds to the checker. Each function that may give nothing leaves the rest to the checker. */
export interface Additions {
  /** Gives whether it has taken the declaration. */
  declare(statement: StatementSyntax): boolean;
  /** Takes a name that is not in scope. */
  findName(name: Token): NameMeaning | undefined;
  checkCall(call: ExpressionOf<'call'>): Term | undefined;
  /** Runs a check whose result must be known before there is a pipeline. */
  asConstant<Result>(check: () => Result): Result;
  /** Gives the operands of a lookup as the IR has them. */
  separate(action: TextureAction, operands: TextureOperands): TextureOperands | SeparateOperands;
  /** Runs after the last declaration. */
  finish(): void;
}

/** A checked expression. */
export interface Term {
  readonly type: Type;
  /** A value, or a reference that has not been loaded. */
  readonly node: Node;
  /** Whether GLSL calls it a constant expression, which is less than what the Builder folds. */
  readonly constant: boolean;
  readonly place: Lvalue | undefined;
  /** For a constant made of floats, a literal in it that had more digits than a float holds. */
  readonly roundedLiteral: Token | undefined;
}

/** Goes with an operand whose node is a reference. */
export interface Lvalue {
  /** Absent for the copy that is made of a value in order to index it. */
  readonly root: VariableMeaning | undefined;
  /** The member of a block that the reference lies in. */
  readonly member?: Field;
  /** A swizzle of the referenced vector. */
  readonly lanes?: readonly number[];
  readonly implicit?: ImplicitArray;
}

export const valueTerm = (node: Node, constant = false): Term => ({
  type: node.type,
  node,
  constant: constant && node.kind === 'constant',
  place: undefined,
  roundedLiteral: undefined,
});

const reservedWord = (word: string): string =>
  `'${word}' is a reserved word in this version of GLSL; choose another name`;

/** How many names a misspelt one is compared with. */
const MOST_COMPARED = 100;

/** Thrown once an error is reported, to give up the statement that holds it. */
const ABANDONED = Symbol('abandoned');

export class CheckContext {
  readonly b = new Builder();
  readonly report: Report;
  readonly dialect: Dialect;
  readonly stage: Stage;
  readonly module: ModuleDraft;
  readonly scopes = new Scopes<NameMeaning>();
  prelude: Prelude | undefined;
  vulkan: Additions | undefined;
  /** Names from text that did not parse, which may have declared them. */
  readonly doubtful = new Set<string>();
  /** Every function so far, whichever scope declared it. */
  readonly functions = new Map<string, UserSignature[]>();
  /** The numbers so far, by their text, but for those that may need a message at each use. */
  readonly literals = new Map<string, Term>();
  readonly implicitArrays = new Map<Variable | Field, ImplicitArray>();
  /** For a constant, its name, and once it is indexed at run time the variable that holds it. */
  readonly tables = new Map<Node, string | Variable>();
  /** What `layout(...) uniform;` and `layout(...) buffer;` have set. */
  readonly blockDefaults = new Map<string, Qualifiers>();
  readonly redeclared = new Set<string>();
  /** These three become the module's tables for the linker. A global is in `mentions` once the text has named it. */
  readonly mentions = new Map<Variable, Mention>();
  readonly implicitlySized = new Set<Variable>();
  readonly adjusted = new Set<Variable>();
  /** The first fragment output that the source writes. */
  writtenOutput: Variable | undefined;
  /** Counts stores and calls, so that a caller can tell whether an expression had any. */
  effects = 0;

  constructor(module: ModuleDraft, dialect: Dialect, report: Report) {
    this.module = module;
    this.stage = module.stage;
    this.dialect = dialect;
    this.report = report;
  }

  get isGlobal(): boolean {
    return this.scopes.depth === 0;
  }

  abandon(): never {
    throw ABANDONED;
  }

  /** Reports an error and gives up the statement. */
  reject(span: Span, message: string): never {
    this.report.error(span, message);
    this.abandon();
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

  /** GLSL 1.10 alone lets a function and a variable share a name. */
  functionKey(name: string): string {
    return this.dialect.version === 110 ? `${name}()` : name;
  }

  checkNewName(name: Token): void {
    const { text } = name;
    if (text.length > 1024 && this.dialect.es)
      this.reject(name, 'GLSL ES allows 1024 characters in a name; shorten it');
    if (text.startsWith('gl_')) this.report.error(name, "names that start with 'gl_' are reserved; choose another");
    else if (isKeyword(this.dialect, text)) {
      this.doubtful.add(text);
      this.reject(name, reservedWord(text));
    } else if (isToleratedWord(this.dialect, text)) this.report.warn(name, reservedWord(text));
  }

  define(name: Token, meaning: NameMeaning, key = name.text): void {
    this.checkNewName(name);
    const earlier = this.scopes.own(key);
    if (earlier && earlier.kind !== 'broken')
      this.report.error(name, `'${name.text}' is already declared in this scope; choose another name`);
    this.scopes.set(key, meaning);
  }

  /** Suggests a name in scope that starts alike and is about as long, if there is one. */
  #suggestion({ text }: Token): string {
    const isAlike = (other: string): boolean =>
      other !== text &&
      Math.abs(other.length - text.length) <= 2 &&
      other.slice(0, 2).toLowerCase() === text.slice(0, 2).toLowerCase();
    const names = this.scopes
      .keys()
      .map((key) => key.replace('()', ''))
      .filter(isAlike);
    return names.length > 0 ? `; did you mean '${nearest(text, names.slice(-MOST_COMPARED))}'?` : '';
  }

  rejectUnknown(name: Token, cause: string, advice = ''): never {
    if (!this.doubtful.has(name.text))
      this.report.error(name, cause + (this.dialect.adviceOn(name.text) || this.#suggestion(name) || advice));
    // Once is enough for a name that is used many times.
    this.doubtful.add(name.text);
    this.abandon();
  }
}
