// The claims that together are a rule's promise for one scalar kind.

import type { Node } from '../../src/ir/module.ts';
import type { Overload } from '../../src/ir/operation.ts';
import type { NumericType } from '../../src/ir/types.ts';
import { rules } from '../../src/lower/rules/index.ts';
import type { Rule } from '../../src/pipeline/rule.ts';
import { constantsIn, GuardSearch } from '../../test/rules/checker/guards.ts';
import { rowSubject, shapesOf } from '../../test/rules/checker/rows.ts';
import { type Claim, claimOf } from './claim.ts';
import { type Constants, GUARDS, type GuardModel } from './meanings/guards.ts';
import { constant, Inexpressible, showLane, substitute, type Term, TRUE } from './terms.ts';

/** A lanewise rule is proved on scalars, and any other in every size. */
export const shapesToProve = (overload: Overload): NumericType[][] =>
  shapesOf(overload).slice(0, overload.operation.sizes ? undefined : 1);

const valuesIn = (operands: readonly Node[]): Constants => constantsIn(operands).map((lanes) => lanes?.[0]);
const show = (values: Constants): string =>
  values.map((value) => (value === undefined ? '_' : showLane(value))).join(', ');

/** Whether the second is the first, or the first with more constants. */
const covers = (general: Constants, special: Constants): boolean =>
  general.every(
    (value, place) => value === undefined || (special[place] !== undefined && isSameValue(value, special[place])),
  );

const isSameValue = (first: Constants[0], second: Constants[0]): boolean =>
  typeof second === 'bigint' ? BigInt(first as number) === second : Object.is(first, second);

/** Whether the real expansion for some constants is the symbolic one, with those put in. */
function isInstance(general: Claim, special: Claim): boolean {
  const lanes = special.operands.flat();
  const replacements = new Map(general.operands.flat().map((term, index): [Term, Term] => [term, lanes[index]]));
  return substitute(general.actual, replacements).every((term, lane) => term === special.actual[lane]);
}

function guardedClaims(rule: Rule, overload: Overload, types: NumericType[], model: GuardModel | undefined): Claim[] {
  const search = new GuardSearch(rule, overload, types);
  const accepted = search.accepted();
  const claimFor = (operands?: Node[], condition?: (...lanes: Term[]) => Term): Claim =>
    claimOf(rowSubject(rule, overload, types, operands), rule.accuracy, condition);
  const refuse = (operands: Node[]): never => {
    const where = 'scripts/prove/meanings/guards.ts';
    throw new Inexpressible(`its guard accepts (${show(valuesIn(operands))}), which its model in ${where} does not`);
  };
  if (accepted.length === 0) throw new Inexpressible('no operands were found that its guard accepts');

  if (model && 'list' in model) {
    const list = model.list(overload);
    for (const operands of accepted) if (!list.some((own) => covers(own, valuesIn(operands)))) refuse(operands);
    const typed = (values: Constants): Constants =>
      values.map((value, place) => (value === undefined ? value : constant(types[place].scalar, value).value));
    return list.map((values) => claimFor(search.operands(typed(values))));
  }
  if (accepted.every(([first, second]) => first === second && first.kind !== 'constant'))
    return [claimFor(accepted[0])];

  const varies = new Inexpressible('it has an expansion for each constant, and there are too many');
  let general: Claim;
  try {
    general = claimFor(undefined, model?.condition);
  } catch {
    // An expansion that reads its constant may throw when it is given none.
    throw varies;
  }
  for (const operands of accepted) {
    const special = claimFor(operands);
    if (model && model.condition(...special.operands.flat()) !== TRUE) refuse(operands);
    if (!isInstance(general, special)) throw varies;
  }
  return [general];
}

/** A row that puts another's code in place, for some constants, says no more than that one says for all operands. */
const repeatsPlainRow = ({ body }: Rule): boolean =>
  typeof body === 'function' && rules.some((other) => other.body === body && !other.when);

/** Throws `Inexpressible` if the promise cannot be stated in terms. */
export function claimsOf(rule: Rule, overload: Overload): Claim[] {
  return shapesToProve(overload).flatMap((types) =>
    rule.when && !repeatsPlainRow(rule)
      ? guardedClaims(rule, overload, types, GUARDS[rule.name])
      : claimOf(rowSubject(rule, overload, types), rule.accuracy),
  );
}
