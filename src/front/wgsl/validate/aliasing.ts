// The specification's alias analysis: a call may not give a second name to memory that it writes. Memory is known by its
// root, a variable or a pointer parameter, so two parts of one variable count as the same.

import type { Call, Context } from '../check/context.ts';
import type { Expression, FunctionDeclaration, Statement, ValueDeclaration } from '../parse/syntax.ts';
import { budgetFor } from './budget.ts';
import { traitsOfFunction } from './function-traits.ts';
import { isPointer } from './pointers.ts';

const READ = 1;
const WRITE = 2;

/** What a function does to each global and through each of its parameters, itself or in those that it calls. */
type Accesses = Map<ValueDeclaration, number>;

const conflict = (first = 0, second = 0): boolean => first !== 0 && second !== 0 && ((first | second) & WRITE) !== 0;

class AliasCheck {
  readonly #context: Context;
  readonly #spend;
  readonly #summaries = new Map<FunctionDeclaration, Accesses>();
  #accesses: Accesses = new Map();

  constructor(context: Context) {
    this.#context = context;
    this.#spend = budgetFor('pointer arguments', context.report);
  }

  function(declaration: FunctionDeclaration): void {
    this.#accesses = new Map();
    this.#statement(declaration.body);
    this.#summaries.set(declaration, this.#accesses);
  }

  #note(root: ValueDeclaration | undefined, access = 0): void {
    if (root && access && (root.isGlobal || root.kind === 'parameter'))
      this.#accesses.set(root, (this.#accesses.get(root) ?? 0) | access);
  }

  #statement(statement: Statement | undefined): void {
    switch (statement?.kind) {
      case 'var':
      case 'let':
        this.#read(statement.initializer);
        break;
      case 'assign':
        this.#read(statement.value);
        if (statement.target) this.#note(this.#rootOf(statement.target), WRITE);
        break;
      case 'increment':
        this.#note(this.#rootOf(statement.target), WRITE);
        break;
      case 'return':
        this.#read(statement.value);
        break;
      case 'call':
        this.#call(statement);
        break;
      case 'block':
        for (const inner of statement.statements) this.#statement(inner);
        break;
      case 'if':
        for (const { condition, body } of statement.clauses) {
          this.#read(condition);
          this.#statement(body);
        }
        this.#statement(statement.otherwise);
        break;
      case 'switch':
        this.#read(statement.selector);
        for (const { body } of statement.clauses) this.#statement(body);
        break;
      case 'loop':
        this.#statement(statement.body);
        this.#statement(statement.continuing);
        this.#read(statement.breakIf);
        break;
      case 'for':
        this.#statement(statement.initializer);
        this.#read(statement.condition);
        this.#statement(statement.update);
        this.#statement(statement.body);
    }
  }

  /** Visits an expression whose value is taken, and gives its root if it is a pointer. */
  #read(expression: Expression | undefined): ValueDeclaration | undefined {
    if (!expression) return undefined;
    let first = expression;
    for (; first.kind === 'binary'; first = first.first) this.#read(first.second);
    const root = this.#rootOf(first);
    if (isPointer(this.#context, first)) return root;
    this.#note(root, READ);
    return undefined;
  }

  /** Visits an expression without loading from it, and gives its root if it is a reference or a pointer. */
  #rootOf(expression: Expression): ValueDeclaration | undefined {
    switch (expression.kind) {
      case 'name':
        return this.#context.values.get(expression.second as ValueDeclaration)?.place?.root;
      case 'index':
        this.#read(expression.second);
        return this.#rootOf(expression.first);
      case 'member':
      case 'unary':
        return this.#rootOf(expression.first);
      case 'binary':
        return this.#read(expression);
      case 'call':
        this.#call(expression);
    }
    return undefined;
  }

  #call(call: Call): void {
    const roots = call.second.map((argument) => this.#read(argument));
    const callee = call.first.second;
    if (!callee) {
      const access = traitsOfFunction(call.text)?.access;
      if (access) this.#note(roots[0], access === 'read' ? READ : WRITE);
    }
    if (callee?.kind !== 'fn') return;
    const inner = this.#summaries.get(callee) as Accesses;
    const given: Accesses = new Map();
    roots.forEach((root, index) => {
      if (!root) return;
      const access = inner.get(callee.parameters[index]) ?? 0;
      const isShared = conflict(access, given.get(root));
      if (isShared || conflict(access, inner.get(root))) {
        const other = isShared ? 'another argument points into too' : `'${call.text}' also uses by name`;
        const message = `this argument points into '${root.text}', which ${other}, and one of the two is written; pass a copy`;
        this.#context.report.error(call.second[index], message);
      }
      given.set(root, (given.get(root) ?? 0) | access);
      this.#note(root, access);
    });
    this.#spend(call, inner.size);
    for (const [root, access] of inner) if (root.isGlobal) this.#note(root, access);
  }
}

/** Whether any call passes a function of the shader's two pointers into one root, or a pointer into a global that can be written. */
function mayAlias({ argumentsOf }: Context): boolean {
  for (const [call, args] of argumentsOf) {
    if (call.first.second?.kind !== 'fn') continue;
    const roots = new Set<ValueDeclaration>();
    for (const { type, place } of args) {
      if (type.kind !== 'pointer' || !place || place.access === 'read') continue;
      if (place.root.isGlobal || roots.has(place.root)) return true;
      roots.add(place.root);
    }
  }
  return false;
}

export function checkAliasing(context: Context): void {
  if (!mayAlias(context)) return;
  const check = new AliasCheck(context);
  for (const declaration of context.syntax.ordered) if (declaration.kind === 'fn') check.function(declaration);
}
