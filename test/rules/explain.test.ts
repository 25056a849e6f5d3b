import { expect, test } from 'vitest';
import { describeAccuracy } from '../../src/explain/accuracy.ts';
import { describeChain, operandTypes, rulesIn } from '../../src/explain/chain.ts';
import * as op from '../../src/ir/operations.ts';
import { Capabilities } from '../../src/lower/capabilities.ts';
import { Plan } from '../../src/lower/plan.ts';
import { exact, rule } from '../../src/pipeline/rule.ts';

test.for([
  [{}, 'exact'],
  [{ eitherZero: true }, 'exact but for the sign of zero'],
  [{ ulps: 2, relative: 2 ** -21 }, 'within 2 ulp + 2^-21 relative'],
  [{ absolute: 0.001, approximate: true }, 'within 1e-3 absolute, which is worse than GLSL allows'],
] as const)('an accuracy in words: %#', ([accuracy, text]) => {
  expect(describeAccuracy(accuracy)).toBe(text);
});

test('a chain is a tree of rules down to what the machine has', () => {
  const control = { branches: false, loops: 'none', calls: false } as const;
  const machine = { scalars: ['float'] as const, costs: { multiply: 1, floor: 2 }, control, features: [], limits: {} };
  const table = [
    rule('mirror', op.ceil, ['float'], exact, (b, x) => b.negate(b.floor(b.negate(x)))),
    rule('times-minus-one', op.negate, ['float'], { ulps: 1 }, (b, x) => b.multiply(x, -1)),
  ];
  const ceil = op.ceil.overloads.get('float');
  const step = new Plan(new Capabilities(machine, {}), table).step(ceil, operandTypes(ceil, 2));
  expect(rulesIn(step)).toEqual(table);
  expect(describeChain(step).split('\n')).toEqual([
    'ceil(vec2): mirror, cost 4, exact',
    '  2 x negate(vec2): times-minus-one, cost 1, within 1 ulp',
    '    multiply(vec2, vec2): native, cost 1',
    '  floor(vec2): native, cost 2',
  ]);
});
