// Drivers inline every call, so their time grows with each place that calls a long routine. This pass turns the code
// around such calls into a state machine with one call of each routine:
//
//   for (each meeting, and once more) {
//     loop {
//       while (address is in the table) run that row;
//       if (address is a meeting, an exit or the end) break;
//       if (address == 17) { a fragment of the original code; address = 4; } ...
//     }
//     if (it is the first time) { a lookup, a derivative or a barrier; address = 9; } ...
//   }
//
// Invocations drift apart in the inner loops and are together again after them, which is what a meeting needs.

import { Copier } from '../../../ir/copy.ts';
import {
  type Block,
  blocksOf,
  type Constant,
  type Module,
  type Node,
  type Procedure,
  walk,
  walkModule,
} from '../../../ir/module.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { arrayType, uintType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { legalise } from '../../../lower/legalise.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import { removeDeadCode } from '../../../transform/remove-dead-code.ts';
import { Summaries } from '../../../transform/statement-effects.ts';
import { type Allocation, allocateRegisters } from './allocate-registers.ts';
import { exposeCalls, type TableCalls } from './expose-calls.ts';
import { findCollective, findHolders, type Holders } from './find-nodes.ts';
import { fromRegister, type Machine, type Row, runRow, toRegister } from './interpreter.ts';
import { type Action, forEachSlot, isConstant, type Slot, Step, StepList, type Surroundings } from './list-steps.ts';
import { INLINE_BUDGET, planTable, type TablePlan } from './plan-table.ts';
import { applySign, wordsType } from './signs.ts';

/** A table must save more inlined nodes than this, which is about the size of its own loop. */
const LEAST_SAVING = 150;
/** Half of the 8 kB that WGSL promises a function's variables. */
const MOST_REGISTERS = 512;

/** Gives further nodes that all invocations must run together, and variables that may get no register. */
type FindUniform = (module: Module, heavy: Holders) => ReadonlySet<Slot | Procedure>;

function survey(module: Module, calls: TableCalls, { routines }: TablePlan, findUniform?: FindUniform): Surroundings {
  const summary = summaryOf(module);
  const summaries = new Summaries(module.procedures);
  const heavy = findHolders(module, ({ id }) => calls.has(id));
  const uniform = findUniform?.(module, heavy);
  const pinned = new Set(uniform);
  walk([...summary.calls, ...summary.loops.filter((loop) => !heavy.has(loop))], ({ args }) => {
    for (const argument of args) forEachSlot(argument, (slot) => pinned.add(slot));
  });
  const uses = new Map<Slot, number>();
  walkModule(module, ({ args }) => {
    for (const argument of args) forEachSlot(argument, (slot) => uses.set(slot, (uses.get(slot) ?? 0) + 1));
  });
  return {
    calls,
    uses,
    collective: findCollective(module, uniform),
    heavy,
    pinned,
    isRoutine: (callee) => routines.has(callee),
    jumps(node) {
      const summary = summaries.ofBlock([node]);
      return summary.break || summary.continue || summary.return;
    },
  };
}

const isLabel = ({ nodes, action, condition, returnAddress }: Step): boolean =>
  !nodes.length && !action && !condition && !returnAddress;

class Tabulator extends Copier {
  readonly tables: Variable[] = [];
  readonly #module: Module;
  readonly #around: Surroundings;
  readonly #leastSaving: number;
  readonly #mostRows: number;
  #procedure: Procedure;
  /** The copy of each value, and the reference that stands for each variable that a machine has taken over. */
  #copies = new Map<Slot, Node | undefined>();
  /** The call of a subroutine that each load of a result stands for. */
  readonly #calls = new Map<Node, Node>();

  constructor(module: Module, around: Surroundings, leastSaving: number, mostRows: number) {
    super();
    this.#module = module;
    this.#around = around;
    this.#leastSaving = leastSaving;
    this.#mostRows = mostRows;
    this.#procedure = module.entries[0];
  }

  /** A procedure may be copied as itself while a machine that has it as a subroutine is half emitted. */
  protected override body(original: Procedure): void {
    const outer = [this.#procedure, this.#copies] as const;
    [this.#procedure, this.#copies] = [original, new Map()];
    super.body(original);
    [this.#procedure, this.#copies] = outer;
  }

  override value(node: Node): Node {
    return this.#copies.get(node.kind === 'variable' ? node.data : node) ?? super.value(node);
  }

  /** A call that no table has taken gets its signs back. */
  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const signs = this.#around.calls.get(node.id);
    if (node.kind !== 'call' || !signs) return super.node(node);
    const signed = (argument: Node, place: number): Node =>
      signs[place] ? applySign(b, argument, b.literal(uintType, signs[place])) : argument;
    return b.call(this.procedure(node.data), this.values(node.args).map(signed));
  }

  #bind(node: Node, copy: Node | undefined): void {
    this.#copies.set(node, copy).set(this.#calls.get(node) ?? node, copy);
  }

  #copy(block: Block): void {
    for (const node of block) {
      if (!this.b.reachable) return;
      this.locate(node);
      this.#bind(node, this.node(node));
    }
  }

  override nodes(block: Block): void {
    const { heavy, collective, jumps } = this.#around;
    // The stretch runs from the first heavy statement to the last. It stops at a meeting that a jump could skip.
    const members: number[] = [];
    let hasJumped = false;
    for (const [index, node] of block.entries()) {
      if (heavy.has(node) && !collective.has(node)) members.push(index);
      hasJumped ||= members.length > 0 && jumps(node);
      if (hasJumped && collective.has(node)) break;
    }
    if (members.length) this.#stretch(block, members);
    else this.#copy(block);
  }

  /** `members` are the places of the stretch's heavy statements. */
  #stretch(block: Block, members: readonly number[]): void {
    const around = this.#around;
    const [start] = members;
    const end = members[members.length - 1] + 1;
    const first = block[start];
    // The machine goes inside a lone statement, which keeps more of the code in its own form.
    const isWrapper =
      members.length === 1 &&
      (first.kind === 'call'
        ? !around.isRoutine(first.data)
        : blocksOf(first).filter((inner) => inner.some((node) => around.heavy.has(node))).length === 1);
    const list = isWrapper ? undefined : new StepList(around, this.#procedure, block, start, end);
    if (list && this.#savingOf(list) >= this.#leastSaving) {
      const allocation = allocateRegisters(list);
      const fits =
        allocation.registerCount <= MOST_REGISTERS &&
        list.steps.filter(({ action }) => action).length <= this.#mostRows;
      if (fits) {
        this.#machine(list, allocation);
        return;
      }
      if (members.length > 1) {
        this.#stretch(block, members.slice(0, members.length >> 1));
        return;
      }
    }
    this.#copy(block.slice(0, end));
    this.nodes(block.slice(end));
  }

  #savingOf({ callees }: StepList): number {
    const { inlinedSizes } = summaryOf(this.#module);
    const total = (all: Procedure[]): number => all.reduce((sum, callee) => sum + Number(inlinedSizes.get(callee)), 0);
    return total(callees) - total([...new Set(callees)]);
  }

  #machine(list: StepList, { registers: places, registerCount, inputs, outputs }: Allocation): void {
    const { b } = this;
    const { steps, meetings, end } = list;
    const [start] = steps;
    const { span } = list;
    const exits = [...list.exits.values()];
    const stops = [...meetings, ...exits, end];
    const rows = steps.filter(({ action }) => action);
    const fragments = steps.filter((step) => step !== start && !step.action && !isLabel(step) && !stops.includes(step));
    const addresses = new Map([...rows, ...fragments, ...stops].map((step, index) => [step, index]));
    const addressOf = (step?: Step): number => {
      let found = step as Step;
      while (!addresses.has(found)) found = found.next as Step;
      return addresses.get(found) as number;
    };
    const literal = (step?: Step): Node => b.literal(uintType, addressOf(step));

    b.span = span;
    const registers = b.temporary('registers', arrayType(wordsType, registerCount));
    const address = b.temporary('address', uintType);
    const registerOf = (slot: Slot): Node | undefined =>
      places.has(slot) ? b.access(registers, places.get(slot) as number) : undefined;
    const changes = { storage: 'local', direction: undefined, refersTo: undefined } as const;
    const locals = new Map(
      [...list.locals].map((local) => [local, registerOf(local) ?? b.declare({ ...local, ...changes })]),
    );
    for (const [call, load] of list.results) this.#calls.set(load, call);
    // A value goes from one fragment to another in a variable of its own, or in its register. WGSL trusts no register,
    // so what a meeting computes has a variable in any case.
    const carriers = new Map<Node, Node>();
    for (const [step, values] of outputs) {
      for (const value of values)
        if (!places.has(value) || meetings.includes(step)) carriers.set(value, b.temporary('kept', value.type));
    }

    const enter = (step: Step): void => {
      for (const value of inputs.get(step) ?? []) {
        const held = b.load(carriers.get(value) ?? (registerOf(value) as Node));
        this.#bind(value, carriers.has(value) ? held : fromRegister(b, held, value.type));
      }
    };
    const run = (step: Step): void => {
      enter(step);
      const { nodes, condition, returnAddress } = step;
      // A discarded invocation may run on, so it needs its next address first.
      if (!condition && !returnAddress && !exits.includes(step)) b.store(address, literal(step.next));
      this.#copy(nodes);
      if (!b.reachable) return;
      for (const value of outputs.get(step) ?? []) {
        const copy = this.value(value);
        if (carriers.has(value)) b.store(carriers.get(value) as Node, copy);
        if (places.has(value)) b.store(registerOf(value) as Node, toRegister(b, copy));
      }
      if (condition) b.store(address, b.select(this.value(condition), literal(step.next), literal(step.otherwise)));
      if (returnAddress) b.store(address, b.extract(b.load(registerOf(returnAddress) as Node), 0));
    };
    // A switch would merge every variable after every case, which takes drivers time in the square of their number.
    const runEach = (some: readonly Step[]): void => {
      for (const step of some) b.if(b.equal(b.load(address), literal(step)), () => run(step));
    };
    const loopBelow = (limit: number, emit: () => void, before?: () => void): void =>
      b.loop(
        b.block(() => {
          before?.();
          b.if(b.not(b.less(b.load(address), limit)), () => b.jump('break'));
          emit();
        }),
      );

    const rowOf = ({ action, operands, signs, target, next }: Step): Row => {
      const constant = operands.find(isConstant) ?? b.zero(uintType);
      return {
        action: action as Action,
        operands: operands.map((operand) => places.get(operand as Slot) ?? 0),
        target: places.get(target as Slot) ?? 0,
        signs,
        constant: constant instanceof Step ? literal(constant) : this.value(constant as Node),
        next: addressOf(next),
      };
    };
    const machine: Machine = {
      registers,
      address,
      global: (name, contents) => this.#global(name, contents),
      copyOf: (routine) => this.procedure(routine),
    };
    const runRows = (): void => {
      b.span = span;
      loopBelow(rows.length, () => runRow(b, machine, rows.map(rowOf)));
    };
    const runToStop = (): void =>
      fragments.length ? loopBelow(addressOf(stops[0]), () => runEach(fragments), runRows) : runRows();

    // The first step may hold a machine of its own with the same subroutines, so the locals are named again after it.
    const nameLocals = (): void => locals.forEach((reference, local) => void this.#copies.set(local, reference));
    nameLocals();
    run(start);
    nameLocals();
    if (meetings.length)
      b.repeat(meetings.length + 1, (turn) => {
        runToStop();
        for (const [index, meeting] of meetings.entries()) b.if(b.equal(turn, index), () => run(meeting));
      });
    else runToStop();
    runEach(exits);
    enter(end);
    this.nodes(end.nodes);
  }

  #global(name: string, initializer: Constant): Node {
    const { type, span } = initializer;
    const table: Variable = { name, type, storage: 'private', qualifiers: {}, span, synthetic: true, initializer };
    this.tables.push(table);
    return this.b.reference(table);
  }
}

export function tabulateRoutines(source: Module, compilation: Compilation, findUniform?: FindUniform): Module {
  const { routines: form = 'auto' } = compilation.options;
  const { inlinedSizes, calls } = summaryOf(source);
  const isForced = form === 'table';
  const isSmall = source.entries.every((entry) => Number(inlinedSizes.get(entry)) <= INLINE_BUDGET);
  if (form === 'inline' || (isSmall && !isForced) || !calls.some(({ data }) => data.synthetic)) return source;
  const { control, limits } = machineFor(source, compilation);
  if (control.loops === 'counted') return source;

  const live = removeDeadCode(source);
  const plan = planTable(live, isForced);
  if (!plan) return source;
  const [exposed, tableCalls] = exposeCalls(live, plan);
  const around = survey(exposed, tableCalls, plan, findUniform);
  const tabulator = new Tabulator(exposed, around, isForced ? 0 : LEAST_SAVING, limits.variableVectors ?? Infinity);
  const copy = tabulator.module(exposed);
  if (!tabulator.tables.length) return source;
  return legalise({ ...copy, variables: [...copy.variables, ...tabulator.tables] }, compilation);
}
