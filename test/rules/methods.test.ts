// A check that cannot fail shows nothing, so each method is given rules that are broken on purpose.

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sweepOf } from '../../scripts/prove/exhaust.ts';
import { currentRecord, hashOf, keyOf } from '../../scripts/prove/records.ts';
import { literal, Script, undefinedTerm } from '../../scripts/prove/smt.ts';
import { DOMAINS, solve } from '../../scripts/prove/solve.ts';
import { Inexpressible } from '../../scripts/prove/unfold.ts';
import { type Solver, startSolver } from '../../scripts/prove/z3.ts';
import { undefinedWhen } from '../../src/execute/interpreter/poison.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import { floatToBits } from '../../src/ir/ieee.ts';
import { evaluate } from '../../src/ir/operation.ts';
import * as op from '../../src/ir/operations.ts';
import { uniformLane } from '../../src/ir/simplify.ts';
import { Plan } from '../../src/lower/plan.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { exact, type Rule, rule } from '../../src/pipeline/rule.ts';
import { webgl2 } from '../../src/targets/glsl.ts';
import { r300 } from '../../src/targets/radeon.ts';
import { checkChain, settingsOf } from './checker/chains.ts';
import { edgeOperands, edgesOf } from './checker/inputs.ts';
import { checkRow, overloadsOf } from './checker/rows.ts';

const only = (row: Rule) => overloadsOf(row)[0];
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

describe('exhaustion', () => {
  test('finds the one wrong input that sampling misses', () => {
    expect(sample(needle)).toBeUndefined();
    const sweep = sweepOf(needle, only(needle));
    expect(sweep?.(0x12300000, 0x12345678)).toBeUndefined();
    expect(sweep?.(0x12300000, 0x12400000)).toMatch(/^negate.uint\(305419896\)/);
  });

  test('finds a wrong float, and an undefined result', () => {
    expect(sweepOf(addingAHalf, only(addingAHalf))?.(floatToBits(0.49), floatToBits(0.5))).toMatch(/0.49999997/);
    expect(sweepOf(shiftingTooFar, only(shiftingTooFar))?.(0, 64)).toMatch(/undefined/);
  });
});

describe('Z3', () => {
  let solver: Solver;
  beforeAll(async () => {
    solver = await startSolver();
  });
  afterAll(() => solver.stop());

  test('proves a right rule', async () => {
    const right = rules.find(({ name }) => name === 'add-by-words') as Rule;
    expect(await solve(solver, right, only(right), 100)).toEqual({ outcome: 'proved' });
  });

  test.for([needle, withoutCarry, shiftingTooFar, addingAHalf])('refutes broken rule %#', async (broken) => {
    expect(await solve(solver, broken, only(broken), 100)).toMatchObject({ outcome: 'broken' });
  });

  function falseClaims(lines: string[], claims: [text: string, term: string][]) {
    const truths = solver.evaluate([...lines, ...claims.map(([, term]) => `(assert ${term})`)].join('\n'));
    return claims.filter((_, index) => !truths[index]).map(([text]) => text);
  }

  test('has definitions that agree with the evaluators, and with the executor on what is undefined', () => {
    const script = new Script();
    const claims: [string, string][] = [];
    for (const overload of Object.values(op).flatMap(({ overloads }) => [...overloads.values()])) {
      const types = operandTypes(overload, 1);
      try {
        for (const operands of edgeOperands(types, 24)) {
          // No machine holds an integer in an infinity.
          if (overload.operation.name.startsWith('hold') && !Number.isFinite(operands[0][0])) continue;
          const terms = operands.map((lanes, index) => lanes.map((lane) => literal(types[index].scalar, lane)));
          const [right] = evaluate(overload, operands, types);
          const isUndefined = undefinedWhen(overload)?.(...(operands.flat() as number[])) ?? false;
          const value = `(= ${script.operation(overload, terms)[0]} ${literal(overload.result, right)})`;
          const poison = `(= ${undefinedTerm(overload, terms.flat()) ?? false} ${isUndefined})`;
          claims.push([`${overload.key}(${operands.join('; ')})`, `(and ${value} ${poison})`]);
        }
      } catch (error) {
        if (!(error instanceof Inexpressible)) throw error;
      }
    }
    expect(claims.length).toBeGreaterThan(3000);
    expect(falseClaims(script.lines, claims)).toEqual([]);
  });

  test('reads the domains as the rules do', () => {
    const claims = rules.flatMap((row) => {
      const { domain } = row.accuracy;
      const restrict = DOMAINS.get(domain?.text ?? '');
      if (!domain || !restrict) return [];
      return overloadsOf(row).flatMap(({ operands }) =>
        edgesOf(operands[0]).map((lane): [string, string] => [
          `${row.name} at ${lane}`,
          `(= ${restrict(operands[0], literal(operands[0], lane))} ${domain.test(lane as number)})`,
        ]),
      );
    });
    expect(claims.length).toBeGreaterThan(100);
    expect(falseClaims([], claims)).toEqual([]);
  });
});

test('a record lapses when the rule or its promise changes', () => {
  const overload = only(needle);
  const records = { [keyOf(needle, overload)]: { hash: hashOf(needle, overload), method: 'proved' as const } };
  expect(currentRecord(records, needle, overload)?.method).toBe('proved');
  expect(currentRecord(records, { ...needle, body: (b, x) => b.subtract(0, x) }, overload)).toBeUndefined();
  expect(currentRecord(records, { ...needle, accuracy: { ulps: 1 } }, overload)).toBeUndefined();
});
