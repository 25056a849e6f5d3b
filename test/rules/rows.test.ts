// Every row of the rule table, held to its own promise. A new row is checked with no test written for it.

import { expect, test } from 'vitest';
import { doubleFunctionRules } from '../../src/lower/rules/double-functions.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { pairFunctionRules } from '../../src/lower/rules/pair-functions.ts';
import { identities } from '../../src/optimize/identities.ts';
import { checkRow, overloadsOf } from './checker/rows.ts';

test('rules have names of their own', () => {
  const names = rules.map(({ name }) => name);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test('each rule serves some kind', () => {
  expect(rules.filter(({ scalars }) => scalars.length === 0).map(({ name }) => name)).toEqual([]);
});

test('no rule or identity allows itself an error so large that any result would pass', () => {
  const isLoose = ({ accuracy: { absolute = 0, relative = 0 } }) => Math.max(absolute, relative) > 0.01;
  expect([...rules, ...identities].filter(isLoose).map(({ name }) => name)).toEqual([]);
});

test('fast doubles have every elementary function that exact ones have', () => {
  const namesOf = (rows) => rows.map(({ operation }) => operation.name).sort();
  expect(namesOf(pairFunctionRules)).toEqual(namesOf(doubleFunctionRules));
});

test.for(rules.map((rule) => [rule.name, rule] as const))('%s', ([, rule]) => {
  // The evaluators of these rows are slow. test/lower/maths holds them to the true values.
  const effort = [...doubleFunctionRules, ...pairFunctionRules].includes(rule)
    ? { count: 60, edges: 120 }
    : { count: 1500, edges: 5000 };
  expect(overloadsOf(rule).flatMap((overload) => checkRow(rule, overload, effort) ?? [])).toEqual([]);
});
