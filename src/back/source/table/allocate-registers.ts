// Finds what the steps of a list hand to one another, and gives a register to each thing that an instruction touches.

import { type Node, walk } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';
import { forEachSlot, isConstant, type Slot, type Step, type StepList } from './list-steps.ts';

export interface Allocation {
  /** Register 0 is not given out: it holds the constant of the instruction that is running. */
  readonly registers: ReadonlyMap<Slot, number>;
  readonly registerCount: number;
  /** The values that each fragment fetches as it starts, and those that it must put away. */
  readonly inputs: ReadonlyMap<Step, ReadonlySet<Node>>;
  readonly outputs: ReadonlyMap<Step, ReadonlySet<Node>>;
}

export const isVariable = (slot: Slot): slot is Variable => 'storage' in slot;

export function allocateRegisters(list: StepList): Allocation {
  const { steps } = list;
  const inputs = new Map(steps.map((step) => [step, new Set<Node>()]));
  const outputs = new Map(steps.map((step) => [step, new Set<Node>()]));
  /** The step that computes each value. Those of the enclosing blocks count as the first step's. */
  const homes = new Map<Slot, number>();
  /** The first and the last step that need each slot. */
  const lives = new Map<Slot, [number, number]>();
  const inRegisters = new Set<Slot>();

  steps.forEach((step, index) => {
    const use = (given: Slot): void => {
      const slot = list.results.get(given as Node) ?? given;
      const home = isVariable(slot) ? (lives.get(slot)?.[0] ?? index) : (homes.get(slot) ?? 0);
      // What the first step computes is in scope for all the others.
      if (!isVariable(slot) && home !== index && (step.action || home > 0)) {
        outputs.get(steps[home])?.add(slot);
        inputs.get(step)?.add(slot);
      }
      if (step.action || (isVariable(slot) && list.isInRegister(slot))) inRegisters.add(slot);
      lives.set(slot, list.lasting.has(slot) ? [0, Infinity] : [home, index]);
    };
    walk(step.nodes, (node) => {
      for (const argument of node.args) forEachSlot(argument, use);
      homes.set(node, index);
    });
    if (step.condition) forEachSlot(step.condition, use);
    if (step.target) homes.set(step.target, index);
    for (const slot of [...step.operands, step.target, step.returnAddress])
      if (slot && !isConstant(slot)) use(slot as Slot);
  });

  const registers = new Map<Slot, number>();
  const busyUntil = [Infinity];
  const lifeOf = (slot: Slot): [number, number] => lives.get(slot) as [number, number];
  for (const slot of [...inRegisters].sort((one, other) => lifeOf(one)[0] - lifeOf(other)[0])) {
    let [first, last] = lifeOf(slot);
    // The next turn of a loop needs again what came into it.
    for (const [start, end] of list.loops) if (first < start && last >= start) last = Math.max(last, end);
    // A subroutine runs in the middle of its callers, so it takes over none of their registers.
    const procedureStart = list.starts.findLast((start) => start <= first) as number;
    const free = busyUntil.findIndex((until) => until >= procedureStart && until < first);
    const register = free < 0 ? busyUntil.length : free;
    busyUntil[register] = last;
    registers.set(slot, register);
  }
  return { registers, registerCount: busyUntil.length, inputs, outputs };
}
