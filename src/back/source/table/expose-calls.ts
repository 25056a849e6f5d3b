// The first half of tabulate-routines. It leaves as little code between the calls of routines as it can, since that
// code cannot go in a table: it inlines short procedures, unrolls the loops over lanes, and forwards stores to loads.

import { Builder } from '../../../ir/builder.ts';
import { Copier } from '../../../ir/copy.ts';
import {
  type Block,
  hasBlocks,
  isJump,
  isReference,
  type Loop,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  walk,
} from '../../../ir/module.ts';
import { isExit, isHandedBack, isIndexedAtRunTime, isValue, stepsOf, sumCalls } from '../../../ir/queries.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { contains, isTexture, vectorCount } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { removeDeadCode } from '../../../transform/remove-dead-code.ts';
import { Summaries } from '../../../transform/statement-effects.ts';
import { countTurns } from '../count-turns.ts';
import { fitsRegister, type TablePlan } from './plan-table.ts';
import { hidesSigns, splitSign, wordsType } from './signs.ts';

const MOST_INLINED_ROWS = 8;
const MOST_INLINED_OPERATIONS = 12;
const MOST_LANES = 4;
/** A loop over lanes that calls nothing long is unrolled if a turn has no more nodes than this. */
const SHORT_TURN = 60;

/** By id, the calls that are meant for a table, each with the sign codes that have been taken off its arguments. */
export type TableCalls = ReadonlyMap<number, readonly number[]>;

/** A subroutine of a table copies its arguments in and out, which these do not allow. */
const isUncopiable = ({ type, refersTo }: Variable): boolean =>
  contains(type, isTexture) || (refersTo !== undefined && refersTo.storage !== 'local');

/** `whole`, with the part that the constant `steps` lead to replaced. */
function replacePart(b: Builder, whole: Node, steps: readonly Node[], part: Node, lanes?: readonly number[]): Node {
  if (!steps.length && !lanes) return part;
  const replace = (member: Node, index: number): Node => {
    if (!steps.length) return lanes?.includes(index) ? b.extract(part, lanes.indexOf(index)) : member;
    return index === indexOf(steps[0]) ? replacePart(b, member, steps.slice(1), part, lanes) : member;
  };
  return b.construct(whole.type, b.members(whole).map(replace));
}

const indexOf = (step: Node): number => Number((step.args[1].data as number[])[0]);

class Exposer extends Copier {
  readonly calls = new Map<number, readonly number[]>();
  readonly #module: Module;
  readonly #plan: TablePlan;
  readonly #summaries: Summaries;
  /** The loops that are as short as one over lanes. */
  readonly #brief: ReadonlyMap<Node, number>;
  /** The reference that each sampler or pointer parameter of an inlined procedure stands for. */
  readonly #aliases = new Map<Variable, Node>();
  readonly #forwarded = new Set<Variable>();
  /** What forwarded variables hold at this point. */
  #known = new Map<Variable, Node>();
  /** The variables whose latest value has not been emitted, and whether each has yet to be declared. */
  #pending = new Map<Variable, boolean>();
  #isInSynthetic = false;
  #isInHotLoop = false;

  constructor(module: Module, plan: TablePlan) {
    super(new Builder(summaryOf(module).nextId));
    this.#module = module;
    this.#plan = plan;
    this.#summaries = new Summaries(module.procedures);
    this.#brief = countTurns(module, new Set(summaryOf(module).loops), MOST_LANES + 1);
  }

  run(): Module {
    const { entries, procedures } = this.#module;
    const exposed = entries.map((entry) => super.procedure(entry));
    return removeDeadCode({ ...this.#module, entries: exposed, procedures: [...procedures, ...this.finished] });
  }

  /** A call that stays as it is keeps its callee, with the loops that make it compact. */
  override procedure(original: Procedure): Procedure {
    return original;
  }

  protected override body(original: Procedure): void {
    const outer = [this.#known, this.#pending, this.#isInSynthetic] as const;
    [this.#known, this.#pending, this.#isInSynthetic] = [new Map(), new Map(), Boolean(original.synthetic)];
    this.nodes(original.body);
    this.#flush();
    [this.#known, this.#pending, this.#isInSynthetic] = outer;
  }

  override block(block: Block): Block {
    const outer = this.#known;
    this.#known = new Map(outer);
    const copy = this.b.block(() => {
      this.nodes(block);
      this.#flush();
    });
    this.#known = outer;
    return copy;
  }

  /** In GLSL ES, a variable with a precision and a temporary beside the user's code may both be there to widen a value. */
  protected override local(original: Variable, changes?: Partial<Variable>): Variable {
    const copy = super.local(original, changes);
    const { type, qualifiers, synthetic, refersTo } = copy;
    const holdsWords = contains(type, (part) => part.kind === 'vector' && fitsRegister(part));
    const isPlain = !refersTo && !qualifiers.precision && !contains(type, isTexture);
    if (isPlain && vectorCount(type) <= MOST_LANES ** 2 && (this.#isInSynthetic || (holdsWords && !synthetic)))
      this.#forwarded.add(copy);
    return copy;
  }

  override value(node: Node): Node {
    return (node.kind === 'variable' && this.#aliases.get(node.data)) || super.value(node);
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const args = this.values(node.args);
    if (node.kind === 'load') return this.#load(args[0]);
    if (node.kind === 'call') return this.#call(node, args);
    if (node.kind === 'operation' && hidesSigns(node, args)) {
      const inLane = (_: Node, lane: number): Node =>
        b.operate(
          node.data,
          args.map((operand) => b.extract(operand, lane)),
        );
      return b.vector(...b.members(args[0]).map(inLane));
    }
    if (node.kind === 'store') this.#store(args[0], args[1], node.data);
    else if (node.kind === 'declare') this.#declare(node.data, args[0]);
    else if (hasBlocks(node) && !(node.kind === 'if' && args[0].kind === 'constant')) this.#statement(node);
    else {
      if (isJump(node)) this.#flush();
      return super.node(node);
    }
    return undefined;
  }

  #statement(node: Node): void {
    if (node.kind === 'loop' && this.#isInSynthetic && this.#brief.has(node) && this.#unroll(node)) return;
    const forget = (): void => {
      for (const variable of this.#summaries.written([node]))
        this.#known.delete(rootVariable(this.value(this.b.reference(variable))));
    };
    const wasHot = this.#isInHotLoop;
    this.#isInHotLoop ||= this.#plan.hot.has(node);
    this.#flush();
    // An instruction reads a variable's register as cheaply as any other, so what was only loaded is not kept.
    for (const [variable, { kind, args }] of this.#known)
      if (kind === 'load' && args[0].data === variable && variable.type === wordsType) this.#known.delete(variable);
    if (node.kind !== 'if') forget();
    super.node(node);
    forget();
    this.#isInHotLoop = wasHot;
  }

  /** Peels turns off a loop over lanes for as long as its test is constant. Gives whether that was all of them. */
  #unroll({ data: { body, step } }: Loop): boolean {
    const place = body.findIndex((node) => !isValue(node));
    const exit = body[place];
    const turn = [...body.slice(place + 1), ...step];
    const jumps = this.#summaries.ofBlock(turn);
    if (!isExit(exit) || jumps.break || jumps.continue || jumps.return) return false;
    if (turn.length > SHORT_TURN && !sumCalls(turn, (callee) => Number(this.#plan.heavy.has(callee)))) return false;
    for (let turns = 0; turns <= MOST_LANES; turns++) {
      this.nodes(body.slice(0, place));
      const test = this.value(exit.args[0]);
      if (test.kind !== 'constant') break;
      if (Boolean(test.data[0]) === exit.data.accept.length > 0) return true;
      this.nodes(turn);
    }
    return false;
  }

  #call({ data: callee }: NodeOf<'call'>, args: Node[]): Node | undefined {
    const { b } = this;
    const { routines, heavy, collective } = this.#plan;
    let target = callee;
    let signs: number[] | undefined;
    if (heavy.has(callee) && !this.#isInHotLoop) {
      signs = [];
      if (!routines.has(callee)) {
        target = super.procedure(callee);
        const canBeSubroutine = !collective.has(callee) && !callee.parameters.some(isUncopiable);
        if (this.#hasOneExit(callee) && (!canBeSubroutine || this.#isShort(target))) return this.#inline(callee, args);
        if (!canBeSubroutine) signs = undefined;
      }
    }
    if (signs && target === callee)
      for (const place of args.slice(0, 2).keys()) [args[place], signs[place]] = splitSign(b, args[place]);
    for (const argument of args) if (isReference(argument)) this.#release(rootVariable(argument));
    const call = b.call(target, args);
    if (signs) this.calls.set(call.id, signs);
    return call;
  }

  #hasOneExit({ body }: Procedure): boolean {
    return !this.#summaries.ofBlock(body.filter(({ kind }) => kind !== 'return')).return;
  }

  /** Whether a copy of the procedure costs about as much as calling it, which moves every argument. */
  #isShort({ parameters, result, body }: Procedure): boolean {
    const { inlinedSizes } = summaryOf(this.#module);
    let rows = 0;
    let others = 0;
    walk(body, (node) => {
      if (node.kind !== 'call') others += Number(node.kind === 'operation' || node.kind === 'store');
      else if (this.calls.has(node.id) || this.#plan.routines.has(node.data)) rows++;
      else others += inlinedSizes.get(node.data) ?? Infinity;
    });
    const moves = parameters.reduce((sum, { type }) => sum + vectorCount(type), vectorCount(result));
    return rows <= MOST_INLINED_ROWS + 2 * moves && others <= MOST_INLINED_OPERATIONS + 2 * rows;
  }

  #inline(callee: Procedure, args: readonly Node[]): Node | undefined {
    const { parameters, body, synthetic, result, resultQualifiers: qualifiers = {}, name, span } = callee;
    const wasInSynthetic = this.#isInSynthetic;
    this.#isInSynthetic = Boolean(synthetic);
    const locals = parameters.map((parameter, index) => {
      const { direction } = parameter;
      const argument = args[index];
      if (direction === 'out') return this.#declare(parameter);
      if (direction === 'inout') return this.#declare(parameter, this.#load(argument));
      if (!isReference(argument)) return this.#declare(parameter, argument);
      this.#aliases.set(parameter, argument);
      return argument;
    });
    this.nodes(body.filter(({ kind }) => kind !== 'return'));
    const returned = body.find(({ kind }) => kind === 'return')?.args[0];
    let value = returned && this.b.reachable ? this.value(returned) : undefined;
    if (value && qualifiers.precision)
      value = this.#load(this.#declare({ name, type: result, storage: 'local', qualifiers, span }, value));
    parameters.forEach((parameter, index) => {
      this.#aliases.delete(parameter);
      if (isHandedBack(parameter)) this.#store(args[index], this.#load(locals[index]));
    });
    this.#isInSynthetic = wasInSynthetic;
    return value ?? (result.kind === 'void' ? undefined : this.b.zero(result));
  }

  #declare(original: Variable, initial?: Node): Node {
    const { b } = this;
    const variable = this.local(original, { storage: 'local', direction: undefined });
    if (!this.#forwarded.has(variable)) return b.declare(variable, initial);
    this.#known.set(variable, initial ?? b.zero(variable.type));
    this.#pending.set(variable, true);
    return b.reference(variable);
  }

  /** What the whole variable holds, if this reference into it can be forwarded. Otherwise memory is made current. */
  #whole(reference: Node): Node | undefined {
    const variable = rootVariable(reference);
    if (!this.#forwarded.has(variable) || isIndexedAtRunTime(reference)) {
      this.#release(variable);
      return undefined;
    }
    if (!this.#known.has(variable)) this.#known.set(variable, this.b.load(this.b.reference(variable)));
    return this.#known.get(variable);
  }

  #load(reference: Node): Node {
    const { b } = this;
    const whole = this.#whole(reference);
    return whole ? stepsOf(reference).reduce((part, step) => b.extract(part, indexOf(step)), whole) : b.load(reference);
  }

  #store(reference: Node, value: Node, lanes?: readonly number[]): void {
    const variable = rootVariable(reference);
    const whole = this.#whole(reference);
    if (whole) {
      this.#known.set(variable, replacePart(this.b, whole, stepsOf(reference), value, lanes));
      if (!this.#pending.has(variable)) this.#pending.set(variable, false);
    } else this.b.store(reference, value, lanes);
  }

  /** Hands a variable back to code that reaches it in memory. */
  #release(variable: Variable): void {
    if (this.#pending.has(variable)) this.#flush([variable]);
    this.#known.delete(variable);
  }

  #flush(variables: Iterable<Variable> = this.#pending.keys()): void {
    const { b } = this;
    for (const variable of variables) {
      const value = this.#known.get(variable) as Node;
      if (this.#pending.get(variable)) b.declare(variable, value);
      else b.store(b.reference(variable), value);
      this.#pending.delete(variable);
    }
  }
}

export function exposeCalls(module: Module, plan: TablePlan): [Module, TableCalls] {
  const exposer = new Exposer(module, plan);
  return [exposer.run(), exposer.calls];
}
