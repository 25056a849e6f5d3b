// Every row of the optimiser's table, held to its own promise. A new row is checked with no test written for it.

import { describe, expect, test } from 'vitest';
import { callable } from '../../src/execute/run.ts';
import { Copier } from '../../src/ir/copy.ts';
import { printModule } from '../../src/ir/print.ts';
import { numericType } from '../../src/ir/types.ts';
import { moduleComputing } from '../../src/lower/trial.ts';
import { Algebra } from '../../src/optimize/algebra.ts';
import { identities } from '../../src/optimize/identities.ts';
import { blanksIn, build } from '../../src/optimize/patterns.ts';
import { removeDeadCode } from '../../src/transform/remove-dead-code.ts';
import { rulesOf } from './checker/identities.ts';
import { checkRow, overloadsOf } from './checker/rows.ts';

const hasAll = { cost: () => 1 };
const hasNone = { cost: () => undefined };

/** A left side as a shader would have it: with real constants, and with a comparison for a blank that must be 0 or 1. */
function leftSide(from, scalar) {
  const blanks = blanksIn(from);
  const types = blanks.map(({ kind, isMatrix }) => numericType(kind === 'T' ? scalar : kind, 2, isMatrix ? 2 : 1));
  const module = moduleComputing('left', types, (b, operands) => {
    const nodeFor = ({ isConstant, values }, index) => {
      if (isConstant)
        return b.literal(
          types[index],
          values?.at(index % 2 ? 0 : -1) ?? (scalar === 'bool' ? index % 2 : [3, -5, 6, 7][index]),
        );
      return values ? b.setEqual(operands[index], 2) : operands[index];
    };
    return build(b, from, {
      blanks: new Map(blanks.map((blank, index) => [blank, nodeFor(blank, index)])),
      scalar,
      rows: 2,
    });
  });
  return { module: removeDeadCode(module), types };
}

const optimised = (module, capabilities, exact) =>
  removeDeadCode(new Copier(new Algebra(capabilities, exact)).module(module));
const textOf = (module) => printModule(removeDeadCode(new Copier().module(module))).replace(/%\d+/g, '%');

/** Small powers of two, on which no rearranging rounds. */
const operandsFor = (types, turn) =>
  types.map(({ scalar, rows, columns }, index) =>
    Array.from({ length: rows * columns }, (_, lane) => {
      const value = [4, 1, -2, 2, 16][(turn + 2 * index + lane * (index + 1)) % 5];
      return scalar === 'bool'
        ? Number(value > 1)
        : scalar.includes('64')
          ? BigInt(value * value)
          : scalar === 'uint'
            ? value * value
            : value;
    }),
  );

test('identities have names of their own', () => {
  const names = identities.map(({ name }) => name);
  expect(names).toEqual([...new Set(names)]);
});

describe.for(identities.map((identity) => [identity.name, identity] as const))('%s', ([, identity]) => {
  // Built inside the tests: Stryker takes a file that throws while it loads for one that has passed.
  const sides = () => identity.scalars.flatMap((scalar) => identity.rewrites.map(([from]) => leftSide(from, scalar)));

  test('keeps its promise', () => {
    const rules = rulesOf(identity);
    const effort = { count: Math.ceil(1500 / rules.length), edges: Math.ceil(5000 / rules.length) };
    expect(rules.flatMap((rule) => checkRow(rule, overloadsOf(rule)[0], effort) ?? [])).toEqual([]);
  });

  test('is found and applied by the optimiser, with the same results', () => {
    for (const { module, types } of sides()) {
      const after = optimised(module, hasAll, false);
      expect(textOf(after)).not.toBe(textOf(module));
      const calls = [0, 1, 2, 3, 4].map((turn) => operandsFor(types, turn));
      const [actual, right] = [after, module].map((side) =>
        callable(side)
          .callEach(calls)
          .flat()
          .map((lane) => Number(lane) + 0),
      );
      expect(actual.filter((_, index) => !Number.isNaN(right[index]))).toEqual(
        right.filter((lane) => !Number.isNaN(lane)),
      );
    }
  });

  test.runIf(identity.rearranges || identity.needs)('is left out where it must be', () => {
    const settings = [identity.rearranges && [hasAll, true], identity.needs && [hasNone, false]].filter(Boolean);
    for (const { module } of sides())
      for (const [capabilities, exact] of settings)
        expect(textOf(optimised(module, capabilities, exact))).toBe(textOf(module));
  });
});

test('only an exact identity applies under `invariant`', () => {
  const isExact = ({ accuracy }) => Object.keys(accuracy).length === 0;
  expect(identities.filter((identity) => !identity.rearranges && !isExact(identity))).toEqual([]);
});
