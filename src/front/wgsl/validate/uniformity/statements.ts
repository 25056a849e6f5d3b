// The uniformity of a function's statements: how control flow splits and meets again, and which stores reach each load.

import type { Span } from '../../../../ir/diagnostics.ts';
import type { Value } from '../../check/value.ts';
import type {
  BlockStatement,
  Expression,
  ForStatement,
  FunctionDeclaration,
  IfStatement,
  LoopStatement,
  MemberSyntax,
  Statement,
  SwitchStatement,
  ValueDeclaration,
} from '../../parse/syntax.ts';
import { afterLoop, afterSwitch, BREAK, CONTINUE, goesRound, NEXT, RETURN } from '../behaviours.ts';
import { builtInValueOf } from '../built-in-values.ts';
import { stageOf } from '../entry-points.ts';
import { isPointer } from '../pointers.ts';
import { ExpressionWalk, type View } from './expressions.ts';
import {
  argumentInput,
  CALL_SITE,
  contentsInput,
  join,
  type Searches,
  type Summary,
  sourceVertex,
  Vertex,
} from './graph.ts';

/** A point where paths meet. */
interface Meeting {
  /** How many variables are in scope there. */
  readonly slots: number;
  /** What they hold on the paths that have arrived so far. */
  contents?: Vertex[];
}

function inputVertex(input: number): Vertex {
  const vertex = new Vertex();
  vertex.input = input;
  return vertex;
}

/** Each method that takes a statement gives its behaviour. What follows a statement without `NEXT` is never reached, and is left out. */
export class FunctionWalk extends ExpressionWalk {
  readonly #results: Vertex[] = [];
  #exit: Meeting = { slots: 0 };
  #breakTarget: Meeting = this.#exit;
  #continueTarget: Meeting = this.#exit;

  summarise(declaration: FunctionDeclaration, searches: Searches): Summary {
    const { syntax, report } = this.analysis.context;
    const { parameters, attributes, body } = declaration;
    this.flow.input = CALL_SITE;
    this.filters.push(
      syntax.filters,
      attributes.flatMap(({ filter }) => filter ?? []),
    );
    const stage = stageOf(declaration);
    parameters.forEach((parameter, index) => {
      if (!stage) this.#bindParameter(parameter, index);
      else if (stage !== 'compute' || !this.#isUniformInput(parameter))
        this.named.set(parameter, sourceVertex({ span: parameter, what: `the input '${parameter.text}'` }));
    });
    const exit = this.#meeting();
    this.#exit = exit;
    if (this.#block(body) & NEXT) this.#arrive(exit, body);
    return {
      needs: searches.settle(this.demands, report),
      result: searches.dependenceOf(new Vertex(this.#results), declaration),
      contents: parameters.map((parameter) => {
        const last = exit.contents?.[this.slots.get(parameter) ?? -1];
        return last && searches.dependenceOf(last, declaration);
      }),
    };
  }

  /** A struct is uniform only if all its members are. */
  #isUniformInput(parameter: ValueDeclaration): boolean {
    const { context, scope } = this.analysis;
    const { type } = context.values.get(parameter) as Value;
    const ports = type.kind === 'struct' ? type.members.map(({ syntax }) => syntax as MemberSyntax) : [parameter];
    return ports.every(({ attributes }) => {
      const uniformIn = builtInValueOf(attributes)?.uniformIn;
      return uniformIn === 'workgroup' || uniformIn === scope;
    });
  }

  #bindParameter(parameter: ValueDeclaration, index: number): void {
    const { type, place } = this.analysis.context.values.get(parameter) as Value;
    const address = inputVertex(argumentInput(index));
    this.named.set(parameter, type.kind === 'pointer' && place ? { place, address, isWhole: true } : address);
    if (type.kind === 'pointer' && type.space === 'function')
      this.#declare(parameter, inputVertex(contentsInput(index)));
  }

  #declare(variable: ValueDeclaration, value: Vertex): void {
    this.slots.set(variable, this.contents.push(value) - 1);
  }

  #meeting(): Meeting {
    return { slots: this.contents.length };
  }

  /** Adds the present path to those that lead to a meeting. */
  #arrive(meeting: Meeting, span: Span): void {
    const arriving = this.contents.slice(0, meeting.slots);
    this.analysis.spend(span, arriving.length);
    const earlier = meeting.contents ?? arriving;
    for (let slot = Math.min(earlier.length, arriving.length) - 1; slot >= 0; slot--)
      arriving[slot] = join(earlier[slot], arriving[slot]);
    meeting.contents = arriving;
  }

  /** Goes on from a meeting. If no path led there, nothing will read the variables. */
  #resume(meeting: Meeting): void {
    this.contents = meeting.contents ?? this.contents;
  }

  /** Leaves the block's variables in scope. */
  #statements({ statements, filters }: BlockStatement): number {
    this.filters.push(filters);
    let behaviour = NEXT;
    for (let index = 0; index < statements.length && behaviour & NEXT; index++)
      behaviour = (behaviour & ~NEXT) | this.#statement(statements[index]);
    return behaviour;
  }

  #block(block: BlockStatement): number {
    const slots = this.contents.length;
    const behaviour = this.#statements(block);
    this.filters.pop();
    this.contents.length = slots;
    return behaviour;
  }

  #statement(statement: Statement): number {
    switch (statement.kind) {
      case 'var':
        this.#declare(statement, statement.initializer ? this.value(statement.initializer) : this.flow);
        break;
      case 'let': {
        const initializer = statement.initializer as Expression;
        this.named.set(
          statement,
          isPointer(this.analysis.context, initializer) ? this.locate(initializer) : this.value(initializer),
        );
        break;
      }
      case 'assign':
      case 'increment': {
        const target = statement.target && (this.locate(statement.target) as View);
        const before = target && statement.operator ? this.load(target, statement) : undefined;
        const value = statement.kind === 'assign' ? this.value(statement.value) : this.flow;
        if (target) this.store(target, before ? join(before, value) : value);
        break;
      }
      case 'call':
        this.value(statement);
        break;
      case 'return':
        if (statement.value) this.#results.push(this.value(statement.value));
        this.#arrive(this.#exit, statement);
        return RETURN;
      case 'break':
        this.#arrive(this.#breakTarget, statement);
        return BREAK;
      case 'continue':
        this.#arrive(this.#continueTarget, statement);
        return CONTINUE;
      case 'block':
        return this.#block(statement);
      case 'if':
      case 'switch':
      case 'loop':
      case 'for': {
        this.filters.push(statement.filters);
        const { flow } = this;
        const breakTarget = this.#breakTarget;
        const behaviour =
          statement.kind === 'if'
            ? this.#if(statement)
            : statement.kind === 'switch'
              ? this.#switch(statement)
              : this.#loop(statement);
        this.#breakTarget = breakTarget;
        this.filters.pop();
        // Invocations that cannot leave a statement in any other way are all together again after it.
        if (behaviour === NEXT) this.flow = flow;
        return behaviour;
      }
    }
    return NEXT;
  }

  /** Walks one of several alternatives, adds its last control flow to `ends`, and comes back to the point before it. */
  #alternative(block: BlockStatement | undefined, after: Meeting, ends: Vertex[], span: Span): number {
    const { flow, contents } = this;
    this.contents = contents.slice();
    this.analysis.spend(span, contents.length);
    const behaviour = block ? this.#block(block) : NEXT;
    if (behaviour & NEXT) this.#arrive(after, span);
    ends.push(this.flow);
    this.flow = flow;
    this.contents = contents;
    return behaviour;
  }

  #if(statement: IfStatement): number {
    const after = this.#meeting();
    const ends: Vertex[] = [];
    let behaviour = 0;
    for (const clause of statement.clauses) {
      this.flow = this.steer(this.value(clause.condition), clause);
      // An `else if` is a statement of its own, after which invocations meet again unless it or a later one jumps.
      const own = this.#alternative(clause.body, after, ends, clause);
      if (own === NEXT) ends.pop();
      behaviour |= own;
    }
    const last = this.#alternative(statement.otherwise, after, ends, statement);
    if (last === NEXT) ends.pop();
    this.flow = new Vertex(ends);
    this.#resume(after);
    return behaviour | last;
  }

  #switch(statement: SwitchStatement): number {
    this.flow = this.steer(this.value(statement.selector), statement);
    const after = this.#meeting();
    const ends: Vertex[] = [];
    this.#breakTarget = after;
    this.filters.push(statement.bodyFilters);
    let behaviour = 0;
    for (const clause of statement.clauses) behaviour |= this.#alternative(clause.body, after, ends, clause);
    this.filters.pop();
    this.flow = new Vertex(ends);
    this.#resume(after);
    return afterSwitch(behaviour);
  }

  #breakIf(condition: Expression): number {
    this.flow = this.steer(this.value(condition), condition);
    this.#arrive(this.#breakTarget, condition);
    return BREAK;
  }

  #loop(statement: LoopStatement | ForStatement): number {
    const after = this.#meeting();
    const outerContinue = this.#continueTarget;
    // `continuing` also sees those variables of the body that every path to it has declared.
    const continuing: Meeting = { slots: Infinity };
    this.#breakTarget = after;
    this.#continueTarget = continuing;
    if (statement.kind === 'for' && statement.initializer) this.#statement(statement.initializer);
    // What holds at the top of the loop also depends on the end of the turn before, whose vertices come later.
    const top = new Vertex([this.flow]);
    const atTop = this.contents.map((value) => new Vertex([value]));
    this.analysis.spend(statement, 4 * atTop.length);
    this.flow = top;
    this.contents = atTop.slice();

    let behaviour = statement.kind === 'for' && statement.condition ? this.#breakIf(statement.condition) : 0;
    const filters = this.filters.length;
    behaviour |= statement.kind === 'for' ? this.#block(statement.body) : this.#statements(statement.body);
    if (behaviour & NEXT) this.#arrive(continuing, statement);
    if (goesRound(behaviour)) {
      this.#resume(continuing);
      if (statement.kind === 'for') {
        if (statement.update) this.#statement(statement.update);
      } else if (statement.continuing) {
        this.#statements(statement.continuing);
        if (statement.breakIf) behaviour |= this.#breakIf(statement.breakIf);
      }
      top.dependencies.push(this.flow);
      for (let slot = 0; slot < atTop.length; slot++) atTop[slot].dependencies.push(this.contents[slot]);
    }
    this.filters.length = filters;
    this.#continueTarget = outerContinue;
    this.#resume(after);
    return afterLoop(behaviour);
  }
}
