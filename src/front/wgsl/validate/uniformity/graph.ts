// The graph of the uniformity analysis. A vertex is a value, or the control flow at some point. It is uniform unless it
// depends, by any path, on a source of differences. What a function's callers need to know of its graph is its summary.

import type { Report, Span } from '../../../../ir/diagnostics.ts';
import type { Call } from '../../check/context.ts';
import type { Severity } from '../../parse/syntax.ts';
import type { Spend } from '../budget.ts';
import type { FunctionTraits } from '../function-traits.ts';

/** Something that can differ between invocations. */
export interface Source {
  readonly span: Span;
  /** For a message. */
  readonly what: string;
}

export class Vertex {
  readonly dependencies: Vertex[];
  source: Source | undefined;
  /** Set where a value steers control flow. */
  condition: Span | undefined;
  /** Which of the function's inputs it is, or -1. */
  input = -1;
  /** The last search that reached it, and the first condition on the way. */
  search = 0;
  reachedThrough: Span | undefined;

  constructor(dependencies: Vertex[] = []) {
    this.dependencies = dependencies;
  }
}

export const join = (first: Vertex, second: Vertex): Vertex => (first === second ? first : new Vertex([first, second]));

export function sourceVertex(source: Source): Vertex {
  const vertex = new Vertex();
  vertex.source = source;
  return vertex;
}

/** A function's inputs are numbered: the control flow at its call, then each argument and what it points at. */
export const CALL_SITE = 0;
export const argumentInput = (index: number): number => 2 * index + 1;
export const contentsInput = (index: number): number => 2 * index + 2;

/** A built-in function's need for something to be uniform. */
export interface Need {
  readonly builtIn: Call;
  readonly traits: FunctionTraits;
  readonly severity: Severity;
}

/** A need, as it falls on a vertex because of a call: of the built-in function, or of one that leads to it. */
export interface Demand {
  readonly need: Need;
  readonly vertex: Vertex;
  readonly call: Call;
  /** Which of the callee's inputs the vertex is. */
  readonly input: number;
}

export interface Dependence {
  readonly inputs: number[];
  source?: Source;
  /** The first condition on the way to the source. */
  condition?: Span;
}

export interface Summary {
  /** By input. */
  readonly needs: Map<number, Need>;
  readonly result: Dependence;
  /** By parameter: what is left in the function memory that it points at. */
  readonly contents: readonly (Dependence | undefined)[];
}

const lineOf = ({ file, offset }: Span): number => file.locate(offset).line;

function explain({ need, call, input }: Demand, source: Source, condition: Span | undefined): string {
  const { builtIn, traits } = need;
  const name = `'${builtIn.text}'`;
  const callee = call === builtIn ? name : `'${call.text}' leads to ${name} on line ${lineOf(builtIn)}, so it`;
  const origin = `${source.what} on line ${lineOf(source.span)}, which can differ between invocations`;
  const filter = traits.rule ? `, or allow this with diagnostic(off, ${traits.rule})` : '';
  if (input !== CALL_SITE)
    return `${callee} needs a uniform value in argument ${(input + 1) >> 1}, but this one depends on ${origin}; pass one that all share${filter}`;
  const cause = `whether it runs depends on the condition on line ${lineOf(condition ?? source.span)}, and that on ${origin}`;
  const shared = traits.rule ? '' : ', or read the condition with workgroupUniformLoad';
  return `${callee} must be called in uniform control flow, but ${cause}; move the call to where every invocation reaches it${filter}${shared}`;
}

export class Searches {
  readonly #spend: Spend;
  #count = 0;

  constructor(spend: Spend) {
    this.#spend = spend;
  }

  dependenceOf(vertex: Vertex, span: Span): Dependence {
    this.#count++;
    return this.#search(vertex, span);
  }

  /** Goes by breadth, so that the source which it names is the nearest. It skips all that this search has reached before. */
  #search(start: Vertex, span: Span): Dependence {
    const found: Dependence = { inputs: [] };
    const search = this.#count;
    if (start.search === search) return found;
    start.search = search;
    start.reachedThrough = undefined;
    const queue = [start];
    for (let next = 0; next < queue.length; next++) {
      const { dependencies, source, input, condition, reachedThrough = condition } = queue[next];
      if (input >= 0) found.inputs.push(input);
      if (source && !found.source) {
        found.source = source;
        found.condition = reachedThrough;
      }
      for (let index = 0; index < dependencies.length; index++) {
        const dependency = dependencies[index];
        if (dependency.search === search) continue;
        dependency.search = search;
        dependency.reachedThrough = reachedThrough;
        queue.push(dependency);
      }
    }
    this.#spend(span, queue.length);
    return found;
  }

  /** Reports the demands that a function fails, and gives those that it passes on to its callers. */
  settle(demands: readonly Demand[], report: Report): Map<number, Need> {
    const needs = new Map<number, Need>();
    this.#count++;
    for (const severity of ['error', 'warning', 'info']) {
      for (const demand of demands) {
        if (demand.need.severity !== severity) continue;
        const { inputs, source, condition } = this.#search(demand.vertex, demand.call);
        if (source) report[severity === 'error' ? 'error' : 'warn'](demand.call, explain(demand, source, condition));
        for (const input of inputs) needs.set(input, demand.need);
      }
    }
    return needs;
  }
}
