// A domain has a text for people and a function for the checks. A function that is narrower than its text would let a
// wrong row pass, so each is held to the prover's model, which is written from the text.

import { expect, test } from 'vitest';
import { samplesFor, unknownOperands } from '../../scripts/prove/claim.ts';
import { domainModel } from '../../scripts/prove/meanings/domains.ts';
import { evaluatorOf } from '../../scripts/prove/terms.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { isInDomain } from './checker/promise.ts';
import { overloadsOf, shapesOf } from './checker/rows.ts';

// The model for a row with a guard need hold only for the constants that the guard accepts.
const modelled = rules.filter(({ when, accuracy: { domain } }) => !when && domain && domainModel(domain.text));

test('most domains have a model', () => {
  expect(modelled.length).toBeGreaterThan(rules.filter(({ accuracy }) => accuracy.domain).length / 2);
});

test.for(modelled.map((rule) => [rule.name, rule]))('the domain of %s is what its text says', ([, rule]) => {
  for (const overload of overloadsOf(rule)) {
    const [types] = shapesOf(overload);
    const operands = unknownOperands(types);
    const premise = domainModel(rule.accuracy.domain.text)(operands.flat(), overload);
    const compute = evaluatorOf([premise]);
    const differing = samplesFor({ operands, premise }, types, 100).flatMap((values) => {
      const lanes = operands.map((terms) => terms.map((x) => values.get(x)));
      return Boolean(compute(values)[0]) === isInDomain(rule.accuracy, overload, lanes) ? [] : [lanes];
    });
    expect(differing).toEqual([]);
  }
});
