// A check that cannot fail shows nothing, so each method is given rules that are broken on purpose.

import { afterAll, describe, expect, test } from 'vitest';
import { exhaust } from '../../scripts/prove/by-exhaustion.ts';
import { checkRecords } from '../../scripts/prove/check-records.ts';
import { claimsFor, hashOf, obligationsOfIdentity, obligationsOfRule } from '../../scripts/prove/obligations.ts';
import { solve } from '../../scripts/prove/solve.ts';
import { stopZ3 } from '../../scripts/prove/z3.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import { floatToBits } from '../../src/ir/ieee.ts';
import * as op from '../../src/ir/operations.ts';
import { uniformLane } from '../../src/ir/simplify.ts';
import { Plan } from '../../src/lower/plan.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { identities } from '../../src/optimize/identities.ts';
import { exact, type Rule, rule } from '../../src/pipeline/rule.ts';
import { webgl2 } from '../../src/targets/glsl.ts';
import { r300 } from '../../src/targets/radeon.ts';
import { findProgram } from '../support/programs.ts';
import { checkChain, settingsOf } from './checker/chains.ts';
import { rulesOf } from './checker/identities.ts';
import { checkRow, overloadsOf } from './checker/rows.ts';

const only = (row: Rule) => overloadsOf(row)[0];
const named = (name: string) => rules.find((row) => row.name === name) as Rule;
const sample = (row: Rule) => checkRow(row, only(row), { count: 1500, edges: 5000 });

const addingAHalf = rule('broken', op.roundEven, ['float'], { eitherZero: true }, (b, x) => b.floor(b.add(x, 0.5)));
const withoutCarry = rule('broken', op.add, ['uint64'], exact, (b, x, y) =>
  b.joinUint64(b.add(b.low(x), b.low(y)), b.add(b.high(x), b.high(y))),
);
/** Right only if a shift by 32 is a shift by 0. */
const shiftingTooFar = rule('broken', op.not, ['uint'], exact, (b, x) =>
  b.xor(b.shiftLeft(x, b.and(x, 32)), 0xffffffff),
);
/** Wrong on one input of the 2^32. */
const needle = rule('broken', op.negate, ['uint'], exact, (b, x) =>
  b.select(b.equal(x, 0x12345678), x, b.subtract(0, x)),
);

describe('sampling', () => {
  test('finds a wrong value', () => {
    expect(sample(addingAHalf)).toMatch(/^roundEven.float\(0.5\) gives 1, not 0/);
    expect(sample(withoutCarry)).toMatch(/^add.uint64/);
  });

  test('finds a wrong sign of zero', () => {
    expect(sample(rule('broken', op.negate, ['float'], exact, (b, x) => b.subtract(0, x)))).toMatch(/gives 0, not -0/);
  });

  test('finds an error that is stated too low', () => {
    const tangent = (ulps: number) => rule('tan', op.tan, ['float'], { ulps }, (b, x) => b.divide(b.sin(x), b.cos(x)));
    expect(sample(tangent(3))).toBeUndefined();
    expect(sample(tangent(0.5))).toMatch(/within/);
  });

  test('finds a rule that leans on an undefined result', () => {
    expect(sample(shiftingTooFar)).toMatch(/GLSL leaves undefined/);
  });

  test('finds a fault that only some constants show', () => {
    const isOdd = (_, y) => Number(uniformLane(y)) % 2 === 1;
    const masking = rule('broken', op.remainder, ['uint'], exact, (b, x, y) => b.and(x, b.subtract(y, 1)), isOdd);
    expect(sample(masking)).toMatch(/^remainder.uint/);
  });

  test("finds a guard that lets too much through, at the guard's edge", () => {
    const right = named('divide-by-digits');
    const doubled = (_, y) => y.kind === 'constant' && y.data.every((lane) => lane > 0 && lane < 0x20000);
    expect(sample({ ...right, when: doubled })).toMatch(/^divide.uint64/);
  });

  test.each([
    ['pow-of-two', ([, base]) => [op.exp2, base]],
    ['vector-times-matrices-in-turn', ([, x, [, A, B]]) => [op.vectorTimesMatrix, [op.vectorTimesMatrix, x, B], A]],
  ])('finds a fault in the identity %s', (name, wrongSide) => {
    const right = identities.find((identity) => identity.name === name);
    const [[from]] = right.rewrites;
    expect(rulesOf({ ...right, rewrites: [[from, wrongSide(from)]] }).map(sample)).toEqual([
      expect.stringContaining(name),
    ]);
  });

  test('refuses a domain that nothing is in', () => {
    const domain = { text: 'nothing', test: () => false };
    expect(sample({ ...addingAHalf, accuracy: { domain } })).toMatch(/only 0 of/);
  });
});

describe('a chain', () => {
  /** The legaliser follows the real table, and the promise comes from one in which `name` claims to be exact. */
  function overpromised(target, name: string, overload) {
    const [setting] = settingsOf(target).filter(({ stage }) => stage === 'fragment');
    const table = rules.map((row) => (row.name === name ? { ...row, accuracy: exact } : row));
    const plan = new Plan(setting.plan.capabilities, table);
    return checkChain({ ...setting, plan }, plan.step(overload, operandTypes(overload, 1)));
  }

  test('is caught when a row deep inside it errs more than it says', () => {
    const arcSine = op.asin.overloads.get('float');
    expect(overpromised(r300, 'no such rule', arcSine)).toBeUndefined();
    expect(overpromised(r300, 'acos-by-polynomial', arcSine)).toMatch(/^asin.float/);
  });

  test('is caught when the emitted code computes something else', () => {
    const [setting] = settingsOf(webgl2);
    const overload = op.add.overloads.get('uint64');
    const step = setting.plan.step(overload, operandTypes(overload, 1));
    const subtracting = { ...overload, lane: (x: bigint, y: bigint) => BigInt.asUintN(64, x - y) };
    expect(checkChain(setting, { ...step, overload: subtracting })).toMatch(/^add.uint64/);
  });
});

describe.skipIf(!findProgram('gcc'))('exhaustion', () => {
  const sweep = (row: Rule, first: number, end: number) =>
    exhaust(claimsFor(obligationsOfRule(row)[0])[0], [first, end]);

  test('finds the one wrong input that sampling misses', () => {
    expect(sample(needle)).toBeUndefined();
    expect(sweep(needle, 0x12300000, 0x12345678).outcome).toBe('proved');
    expect(sweep(needle, 0x12300000, 0x12400000).reason).toMatch(/^negate.uint\(305419896\)/);
  });

  test('finds a wrong float, and an undefined result', () => {
    expect(sweep(addingAHalf, floatToBits(0.49), floatToBits(0.5)).reason).toMatch(/0.49999997/);
    expect(sweep(shiftingTooFar, 0, 64).reason).toMatch(/undefined/);
  });
});

describe.skipIf(!findProgram('cadical'))('the solvers', () => {
  afterAll(stopZ3);
  const verdictOn = (obligation) => solve(() => claimsFor(obligation), { conflicts: 50_000, mayExhaust: false });
  const verdictOnRule = (row: Rule) => verdictOn(obligationsOfRule(row)[0]);

  test.each(['add-by-words', 'multiply-by-words', 'subtract-by-negating'])('prove %s', async (name) => {
    expect((await verdictOnRule(named(name))).outcome).toBe('proved');
  });

  test.for([needle, withoutCarry, shiftingTooFar, addingAHalf])('refute broken rule %#', async (broken) => {
    expect((await verdictOnRule(broken)).outcome).toBe('refuted');
  });

  test('refute a product that drops a cross term', async () => {
    const broken = rule('broken', op.multiply, ['uint64'], exact, (b, x, y) => {
      const [low, otherLow] = [b.low(x), b.low(y)];
      return b.joinUint64(b.multiply(low, otherLow), b.add(b.multiplyHigh(low, otherLow), b.multiply(low, b.high(y))));
    });
    expect((await verdictOnRule(broken)).outcome).toBe('refuted');
  });

  test('refute an identity that is wrong only for NaN', async () => {
    const forFloats = { ...identities.find(({ name }) => name === 'not-of-order'), scalars: ['float'] };
    expect(await verdictOn(obligationsOfIdentity(forFloats)[0])).toMatchObject({
      outcome: 'refuted',
      reason: expect.stringContaining('NaN'),
    });
  });

  describe('in CI', () => {
    const right = rule('negating', op.negate, ['uint'], exact, (b, x) => b.subtract(0, x));
    const [obligation] = obligationsOfRule(right);
    const records = { [obligation.key]: { hash: hashOf(obligation), status: 'proved' } };
    const faultsIn = (changes, own = records) => checkRecords(obligationsOfRule({ ...right, ...changes }), own);

    test('take a record that matches, and prove again a rule that has changed', async () => {
      expect(await faultsIn({})).toEqual([]);
      expect(await faultsIn({ body: (b, x) => b.add(b.not(x), 1) })).toEqual([]);
    });

    test('fail a rule that has lost its proof, that has no record, or whose record refutes it', async () => {
      expect(await faultsIn({ body: needle.body })).toEqual([expect.stringMatching(/lost its proof: .*305419896/)]);
      expect(await faultsIn({}, {})).toEqual([expect.stringContaining('is new or has changed')]);
      const refuted = { [obligation.key]: { hash: hashOf(obligation), status: 'refuted', reason: 'so' } };
      expect(await faultsIn({}, refuted)).toEqual([expect.stringContaining('is wrong')]);
    });
  });
});

test("a record's hash follows the guard and the promise", () => {
  const right = named('divide-by-digits');
  const tighter = (_, y) => y.kind === 'constant' && y.data.every((lane) => lane > 0 && lane < 1000);
  const hashes = [right, { ...right }, { ...right, when: tighter }, { ...right, accuracy: { ulps: 1 } }].map((row) =>
    hashOf(obligationsOfRule(row)[0]),
  );
  expect(new Set(hashes).size).toBe(3);
});
