// The uniformity of expressions and calls.

import type { Span } from '../../../../ir/diagnostics.ts';
import type { Call, Context } from '../../check/context.ts';
import type { Place, Value } from '../../check/value.ts';
import type {
  DiagnosticFilter,
  Expression,
  ExpressionOf,
  FunctionDeclaration,
  Name,
  ValueDeclaration,
} from '../../parse/syntax.ts';
import type { Spend } from '../budget.ts';
import type { UniformityScope } from '../built-in-values.ts';
import { traitsOfFunction } from '../function-traits.ts';
import { isPointer } from '../pointers.ts';
import {
  argumentInput,
  CALL_SITE,
  contentsInput,
  type Demand,
  type Dependence,
  join,
  type Summary,
  sourceVertex,
  Vertex,
} from './graph.ts';

/** What all the functions of one run of the analysis share. */
export interface Analysis {
  readonly context: Context;
  readonly scope: UniformityScope;
  readonly summaries: Map<FunctionDeclaration, Summary>;
  readonly spend: Spend;
}

/** A reference or a pointer. */
export interface View {
  readonly place: Place;
  /** Whether all invocations mean the same memory. */
  readonly address: Vertex;
  /** Whether it is all of its root, so that a store through it leaves nothing of what was there. */
  readonly isWhole: boolean;
}

export class ExpressionWalk {
  protected readonly analysis: Analysis;
  protected readonly demands: Demand[] = [];
  /** The control flow at the present point. */
  protected flow = new Vertex();
  /** What each variable in function memory holds at the present point, by its slot. */
  protected contents: Vertex[] = [];
  protected readonly slots = new Map<ValueDeclaration, number>();
  /** What each `let` and each parameter gives. */
  protected readonly named = new Map<ValueDeclaration, Vertex | View>();
  /** The diagnostic filters around the present point, the innermost last. */
  protected readonly filters: (readonly DiagnosticFilter[] | undefined)[] = [];

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** The control flow of the code that runs only if `value` says so. */
  protected steer(value: Vertex, span: Span): Vertex {
    if (value === this.flow) return value;
    const flow = new Vertex([value, this.flow]);
    flow.condition = span;
    return flow;
  }

  protected load({ place, address }: View, span: Span): Vertex {
    const { root, space, access } = place;
    if (space === 'function') return join(this.contents[this.slots.get(root) as number], address);
    if (access === 'read' || space === 'handle') return address;
    return sourceVertex({
      span,
      what: `${root.isGlobal ? `the ${space} variable` : `the ${space} memory behind`} '${root.text}'`,
    });
  }

  protected store({ place, address, isWhole }: View, value: Vertex): void {
    if (place.space !== 'function') return;
    const slot = this.slots.get(place.root) as number;
    this.contents[slot] = isWhole ? join(value, address) : new Vertex([value, address, this.contents[slot]]);
  }

  /** Every value depends on the control flow in which it is computed. That of a pointer is its address. */
  protected value(expression: Expression): Vertex {
    const found = this.locate(expression);
    if (found instanceof Vertex) return found;
    return isPointer(this.analysis.context, expression) ? found.address : this.load(found, expression);
  }

  /** Like `value`, but it leaves a reference unloaded. */
  protected locate(expression: Expression): Vertex | View {
    switch (expression.kind) {
      case 'name':
        return this.#name(expression);
      case 'unary':
        return expression.text === '&' || expression.text === '*'
          ? this.locate(expression.first)
          : this.value(expression.first);
      case 'member':
      case 'index': {
        const base = this.locate(expression.first);
        const whole = base instanceof Vertex ? base : base.address;
        const part = expression.second ? join(whole, this.value(expression.second)) : whole;
        if (base instanceof Vertex) return part;
        return { place: base.place, address: part, isWhole: base.isWhole && this.#namesEveryLane(expression, base) };
      }
      case 'binary':
        return this.#chain(expression);
      case 'call':
        return this.#call(expression);
      default:
        return this.flow;
    }
  }

  /** Whether it is a swizzle that takes all of a whole vector. One that repeats a lane cannot be stored to. */
  #namesEveryLane({ kind, text }: Expression, { place }: View): boolean {
    if (kind !== 'member' || place.space !== 'function') return false;
    const { type } = this.analysis.context.values.get(place.root) as Value;
    const stored = type.kind === 'pointer' ? type.element : type;
    return stored.kind === 'vector' && stored.rows === text.length;
  }

  #name(name: Name): Vertex | View {
    const declaration = name.second as ValueDeclaration;
    const { flow } = this;
    if (declaration.kind === 'var')
      return {
        place: (this.analysis.context.values.get(declaration) as Value).place as Place,
        address: flow,
        isWhole: true,
      };
    const named = this.named.get(declaration) ?? flow;
    if (named instanceof Vertex) return join(named, flow);
    return { place: named.place, address: join(named.address, flow), isWhole: named.isWhole };
  }

  #chain(last: ExpressionOf<'binary'>): Vertex {
    const links: ExpressionOf<'binary'>[] = [];
    let first: Expression = last;
    for (; first.kind === 'binary'; first = first.first) links.push(first);
    const { flow } = this;
    let result = this.value(first);
    for (let index = links.length - 1; index >= 0; index--) {
      const link = links[index];
      if (link.text === '&&' || link.text === '||') this.flow = this.steer(result, link);
      result = join(result, this.value(link.second));
      this.flow = flow;
    }
    return result;
  }

  #call(call: Call): Vertex {
    const callee = call.first.second;
    if (callee?.kind === 'fn') return this.#callFunction(call, this.analysis.summaries.get(callee) as Summary);
    const { context, scope } = this.analysis;
    const inputs = [this.flow];
    for (let index = 0; index < call.second.length; index++) inputs.push(this.value(call.second[index]));
    const traits = callee ? undefined : traitsOfFunction(call.text);
    if (traits?.needs === scope) {
      const filter = this.filters.flatMap((list) => list?.find(({ text }) => text === traits.rule) ?? []).at(-1);
      const need = { builtIn: call, traits, severity: filter?.severity ?? 'error' };
      this.demands.push({ need, vertex: this.flow, call, input: CALL_SITE });
      const index = traits.uniformArgument;
      if (index !== undefined)
        this.demands.push({ need, vertex: inputs[index + 1], call, input: argumentInput(index) });
    }
    const texture = !callee && call.text === 'textureLoad' ? context.argumentsOf.get(call)?.[0].type : undefined;
    const varies = texture?.kind === 'storageTexture' && texture.access === 'read_write' ? 'always' : traits?.varies;
    if (varies === 'always' || (varies && scope === 'workgroup'))
      return sourceVertex({ span: call, what: `the result of '${call.text}'` });
    return new Vertex(inputs);
  }

  #callFunction(call: Call, summary: Summary): Vertex {
    const { context, spend } = this.analysis;
    const inputs = [this.flow];
    const views: (View | undefined)[] = [];
    for (const argument of call.second) {
      const view = isPointer(context, argument) ? (this.locate(argument) as View) : undefined;
      views.push(view);
      inputs.push(view ? view.address : this.value(argument), this.flow);
    }
    // The callee reads through a pointer only after every argument has been evaluated.
    views.forEach((view, index) => {
      if (view) inputs[contentsInput(index)] = this.load(view, call.second[index]);
    });
    for (const [input, need] of summary.needs) this.demands.push({ need, vertex: inputs[input], call, input });
    const follow = (dependence: Dependence): Vertex => {
      spend(call, dependence.inputs.length);
      const vertex = new Vertex([this.flow, ...dependence.inputs.map((input) => inputs[input])]);
      vertex.source = dependence.source;
      return vertex;
    };
    summary.contents.forEach((dependence, index) => {
      if (dependence) this.store(views[index] as View, follow(dependence));
    });
    return follow(summary.result);
  }
}
