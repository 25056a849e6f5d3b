// Unfolds code with lemmas in the place of the routines that have one, and states what must be proved of those.

import type { Module, Procedure } from '../../src/ir/module.ts';
import type { NumericType } from '../../src/ir/types.ts';
import type { Variable } from '../../src/ir/variable.ts';
import { allOf, implies, t } from './meanings/lanes.ts';
import { LEMMAS, type State } from './meanings/lemmas.ts';
import { type Term, unknownLanes } from './terms.ts';
import { type Memory, memoryFor, type Operate, RESULT, type Shortcuts, unfold, unfoldProcedure } from './unfold.ts';

/** That the goal holds wherever the premise does. */
export interface Sequent {
  readonly routine: string;
  readonly operands: readonly Term[][];
  readonly premise: Term;
  readonly goal: Term;
}

export interface Unfolded {
  readonly lanes: Term[];
  /** All that is known of the unknowns which stand for the routines' results. */
  readonly facts: Term;
  readonly sequents: Sequent[];
}

const stateOf = (memory: Memory): State => Object.fromEntries([...memory].map(([{ name }, lanes]) => [name, lanes]));

const anyValueOf = ({ type }: Pick<Variable, 'type'>, label: string): Term[] =>
  unknownLanes(type as NumericType, label);

/** Collects what the lemmas say of each call, and adds each routine that it skips to `skipped`. */
function summarising(facts: Term[], skipped: Set<Procedure>): Shortcuts['call'] {
  return (procedure, before) => {
    const lemma = LEMMAS[procedure.name];
    if (!lemma) return undefined;
    skipped.add(procedure);
    const label = `${procedure.name} ${facts.length}`;
    const after: Memory = new Map([[RESULT, anyValueOf({ type: procedure.result }, label)]]);
    for (const parameter of procedure.parameters)
      if (parameter.direction?.endsWith('out'))
        after.set(parameter, anyValueOf(parameter, `${label} ${parameter.name}`));
    facts.push(implies(lemma.requires(stateOf(before)), lemma.ensures(stateOf(before), stateOf(after))));
    return after;
  };
}

function sequentsOf(procedure: Procedure, operate: Operate, skipped: Set<Procedure>): Sequent[] {
  const { name, parameters } = procedure;
  const { requires, ensures, loop } = LEMMAS[name];
  const operands = parameters.map((parameter) => anyValueOf(parameter, `${name} ${parameter.name}`));
  const before = stateOf(memoryFor(procedure, operands));
  const facts = [requires(before)];
  const sequents: Sequent[] = [];
  const show = (goal: Term, ...given: Term[]): number =>
    sequents.push({ routine: name, operands, premise: allOf([...facts, ...given]), goal });

  // By induction: the invariant holds at the start, and one turn from any state in which it holds keeps it.
  const induct: Shortcuts['loop'] =
    loop &&
    (({ condition, memory }, turn, written) => {
      show(loop.invariant(before, stateOf(memory)), condition);
      const some = new Map(memory);
      for (const variable of written) some.set(variable, anyValueOf(variable, `${name} turn ${variable.name}`));
      const now = stateOf(some);
      facts.push(implies(condition, loop.invariant(before, now)));
      const end = turn({ condition, memory: some });
      if (!end) return;
      const next = stateOf(end.memory);
      show(t.and(loop.invariant(before, next), t.less(loop.variant(next), loop.variant(now))), end.condition);
      // What follows the loop sees the state from which it did not go round again.
      facts.push(t.not(end.condition));
    });

  const after = unfoldProcedure(procedure, operands, operate, { call: summarising(facts, skipped), loop: induct });
  show(ensures(before, stateOf(after)));
  return sequents;
}

export function unfoldWithLemmas(module: Module, operands: readonly Term[][], operate: Operate): Unfolded {
  const facts: Term[] = [];
  const skipped = new Set<Procedure>();
  const lanes = unfold(module, operands, operate, { call: summarising(facts, skipped) });
  const sequents: Sequent[] = [];
  // The set grows as it is walked, where one such routine calls another.
  for (const procedure of skipped) sequents.push(...sequentsOf(procedure, operate, skipped));
  return { lanes, facts: allOf(facts), sequents };
}
