// The proofs that rest on lemmas and on estimates must hold for the library as it is, and fail once a fault is put in.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { unknownOperands } from '../../scripts/prove/claim.ts';
import { FACTS } from '../../scripts/prove/meanings/facts.ts';
import { laneMeaning } from '../../scripts/prove/meanings/lanes.ts';
import { BY_SIGNIFICANDS } from '../../scripts/prove/meanings/significands.ts';
import { claimsFor, obligationsOfRule } from '../../scripts/prove/obligations.ts';
import { solve } from '../../scripts/prove/solve.ts';
import { evaluatorOf } from '../../scripts/prove/terms.ts';
import { stopZ3 } from '../../scripts/prove/z3.ts';
import { compileRoutines } from '../../scripts/routines/compile-routines.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import * as op from '../../src/ir/operations.ts';
import { range } from '../../src/ir/types.ts';
import { overloadsCalled } from '../../src/lower/operation-names.ts';
import { onFloats } from '../../src/lower/rules/held-terms.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { useFolder, writeFiles } from '../support/folders.ts';
import { findProgram } from '../support/programs.ts';
import { edgeOperands, operandSource } from './checker/inputs.ts';

const named = (name) => rules.find((row) => row.name === name);

/** Gives the operands on which the term that `state` makes is not what `expected` says. */
function differences(overload, state, expected, more = []) {
  const types = operandTypes(overload, 1);
  const unknowns = unknownOperands(types).flat();
  const compute = evaluatorOf([state(...unknowns)]);
  const cases = [...edgeOperands(types, 10_000), ...range(10_000).map(operandSource(types)), ...more];
  return cases
    .map((operands) => operands.flat())
    .filter((lanes) => !Object.is(compute(new Map(unknowns.map((x, at) => [x, lanes[at]])))[0], expected(...lanes)));
}

test.each([
  ['multiply.double', (x, y) => x * y],
  ['divide.double', (x, y) => x / y],
])("%s, stated on significands, is the host's", (key, onHost) => {
  expect(differences(overloadsCalled(key)[0], BY_SIGNIFICANDS[key], onHost)).toEqual([]);
});

test.each(Object.keys(FACTS))('what the solver is told of %s is true', (key) => {
  const [overload] = overloadsCalled(key);
  const fact = (...operands) => FACTS[key](laneMeaning(overload, operands), ...operands);
  const wholeNumbers = range(300).map((step) => overload.operands.map(() => [step - 150]));
  expect(differences(overload, fact, () => 1, wholeNumbers)).toEqual([]);
});

describe.skipIf(!findProgram('cadical'))('the prover', () => {
  afterAll(stopZ3);
  const folder = useFolder();
  const verdictOn = (row, conflicts = 100_000) =>
    solve(() => claimsFor(obligationsOfRule(row)[0]), { conflicts, mayExhaust: false });
  // Z3 makes the proofs of division, and the SAT solver would only spend its time on what Z3 leaves open.
  const FEW_CONFLICTS = 1000;

  function withFault(name, file, right, wrong) {
    const source = readFileSync(`src/lower/library/${file}`, 'utf8');
    expect(source).toContain(right);
    writeFiles(folder, { [file]: source.replace(right, wrong) });
    const { code } = compileRoutines(join(folder, file));
    const library = new Function(code.replace('export default', 'return'))();
    return { ...named(name), body: { ...named(name).body, library } };
  }

  test.each(['divide-word-by-estimates', 'square-in-integers', 'divide-of-held'])('proves %s', async (name) => {
    expect((await verdictOn(named(name))).outcome).toBe('proved');
  });

  test.each([
    ['an estimate that only correct rounding keeps small enough', '1.0 / 262144.0', '1.0 / 2097152.0'],
    ['a loop that may never end', 'max(uint(approximate(rest) * scale), 1u)', 'uint(approximate(rest) * scale)'],
    ['a loop that ends too soon', 'rest >= divisor', 'rest > divisor'],
    ['a wrong start', 'uint quotient = 0u', 'uint quotient = 1u'],
  ])('does not prove a division with %s', async (_, right, wrong) => {
    const row = withFault('divide-word-by-estimates', 'division.glsl', right, wrong);
    // The whole claim would first run the routine on samples, and one of these never ends.
    const [{ lemmas }] = claimsFor(obligationsOfRule(row)[0]);
    expect(await solve(() => [...lemmas], { conflicts: FEW_CONFLICTS, mayExhaust: true })).toEqual({
      outcome: 'open',
      reason: 'the lemma of divideNarrow is not proved',
    });
  });

  test.each([
    ['a lost sticky bit', '(low.x | low.y | low.z)', '(low.y | low.z)', /lemma of squareSignificand/],
    ['a lost carry', 'low.y += low.x >> 14;', '', /lemma of squareSignificand/],
    ['ties that round up', '(words.x | words.y & 1u) > 0x80000000u', 'words.x >= 0x80000000u', /rests on|gives/],
    ['a subnormal result taken for a normal one', 'uint(exponent) >= 0x7feu', 'exponent >= 0x7fe', /rests on|gives/],
  ])('does not prove a square with %s', async (_, right, wrong, reason) => {
    const verdict = await verdictOn(withFault('square-in-integers', 'doubles.glsl', right, wrong));
    expect(verdict.reason).toMatch(reason);
  });

  test.each([0, 1])('does not prove a division of held integers that adds %s in place of a half', async (nudge) => {
    const row = onFloats('broken', op.divide, ['uint'], named('divide-of-held').accuracy, (b, x, y) =>
      b.floorFinite(b.multiply(b.add(x, nudge), b.reciprocal(y))),
    );
    expect((await verdictOn(row, FEW_CONFLICTS)).outcome).not.toBe('proved');
  });
});
