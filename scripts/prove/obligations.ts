// What there is to prove: each row of the rule table and of the optimiser's table, for each of its scalar kinds.

import { createHash } from 'node:crypto';
import type { Overload } from '../../src/ir/operation.ts';
import { printModule } from '../../src/ir/print.ts';
import { doubleFunctionRules } from '../../src/lower/rules/double-functions.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { pairFunctionRules } from '../../src/lower/rules/pair-functions.ts';
import { type Identity, identities } from '../../src/optimize/identities.ts';
import type { Rule } from '../../src/pipeline/rule.ts';
import { GuardSearch } from '../../test/rules/checker/guards.ts';
import { leftSides, rulesOf } from '../../test/rules/checker/identities.ts';
import { overloadsOf, rowSubject } from '../../test/rules/checker/rows.ts';
import type { Claim } from './claim.ts';
import { claimsOf, shapesToProve } from './rule-claims.ts';
import { Inexpressible } from './terms.ts';

export interface Obligation {
  /** The row's name and the scalar kind. */
  readonly key: string;
  /** A lowering is one rule, and an identity is one for each of its rewrites. */
  readonly parts: readonly (readonly [Rule, Overload])[];
}

export const keyOf = ({ name }: Rule | Identity, scalar: string): string => `${name} ${scalar}`;

export const obligationsOfRule = (rule: Rule): Obligation[] =>
  overloadsOf(rule).map((overload) => ({ key: keyOf(rule, overload.scalar), parts: [[rule, overload]] }));

export function obligationsOfIdentity(identity: Identity): Obligation[] {
  const own = rulesOf(identity);
  return identity.scalars.map((scalar) => ({
    key: keyOf(identity, scalar),
    parts: own.filter(({ scalars }) => scalars[0] === scalar).map((rule) => [rule, overloadsOf(rule)[0]] as const),
  }));
}

export const allObligations = (): Obligation[] => [
  ...rules.flatMap(obligationsOfRule),
  ...identities.flatMap(obligationsOfIdentity),
];

/** A proof that such a row agrees with its operation would be empty, or far too long. */
export const isElementary = (rule: Rule): boolean =>
  doubleFunctionRules.includes(rule) || pairFunctionRules.includes(rule);

export function claimsFor({ parts }: Obligation): Claim[] {
  if (isElementary(parts[0][0])) throw new Inexpressible('it is measured against true values instead');
  return parts.flatMap(([rule, overload]) => claimsOf(rule, overload));
}

/** The rule's code, for a guarded one with each of the constants at its guard's edges. */
function codeOf(rule: Rule, overload: Overload): string[] {
  return shapesToProve(overload).flatMap((types) => {
    const variants = rule.when ? new GuardSearch(rule, overload, types).accepted() : [undefined];
    const modules = variants.map((operands) => rowSubject(rule, overload, types, operands).module);
    const leftSide = leftSides.get(overload.operation)?.(types);
    return (leftSide ? [leftSide, ...modules] : modules).map(printModule);
  });
}

/** Changes whenever the code, the guard or the promise does. */
export function hashOf({ parts }: Obligation): string {
  const hash = createHash('sha256');
  for (const [rule, overload] of parts) {
    const { ulps, relative, absolute, eitherZero, domain } = rule.accuracy;
    hash.update(JSON.stringify([overload.key, ulps, relative, absolute, eitherZero, domain?.text, Boolean(rule.when)]));
    for (const code of codeOf(rule, overload)) {
      // A node's number also counts the nodes that were made and then simplified away.
      const numbers = new Map<string, number>();
      hash.update(code.replace(/%\d+/g, (id) => `%${numbers.get(id) ?? numbers.set(id, numbers.size).get(id)}`));
    }
  }
  return hash.digest('hex').slice(0, 16);
}
