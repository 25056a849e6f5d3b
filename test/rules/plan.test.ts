// A plan depends on its machine, its options and the rows that the machine can use, and on nothing else.

import { describe, expect, test } from 'vitest';
import { compilerOf } from '../../src/compiler/create-compiler.ts';
import { tgsiLanguage, webgpuTarget } from '../../src/compiler/definitions.ts';
import { everything } from '../../src/compiler/everything.ts';
import * as whole from '../../src/compiler/index.ts';
import { rulesFor } from '../../src/compiler/resolve-target.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import { glslLanguage } from '../../src/front/glsl/index.ts';
import * as op from '../../src/ir/operations.ts';
import { floatType } from '../../src/ir/types.ts';
import { Capabilities } from '../../src/lower/capabilities.ts';
import { Plan } from '../../src/lower/plan.ts';
import { rules } from '../../src/lower/rules/index.ts';
import { opcodeRules } from '../../src/lower/rules/opcodes.ts';
import { tryRule } from '../../src/lower/trial.ts';
import { exact, rule } from '../../src/pipeline/rule.ts';
import { picker } from './checker/inputs.ts';

const requests = Object.values(op)
  .flatMap((operation) => [...operation.overloads.values()])
  .flatMap((overload) => [1, 3].map((lanes) => ({ overload, types: operandTypes(overload, lanes) })));

const machines = everything.targets.flatMap((target) =>
  [...new Set([target.profile.vertex, target.profile.fragment, target.profile.compute])].flatMap((machine, index) =>
    machine ? [[`${target.profile.name} ${['vertex', 'fragment', 'compute'][index]}`, machine, target] as const] : [],
  ),
);

function shuffled(items, pick) {
  const rest = [...items];
  return items.map(() => rest.splice(pick(rest.length), 1)[0]);
}

/** What a new plan chooses for each request, when it is asked in the given order. */
function choices(machine, options, table, asked, order = asked) {
  const plan = new Plan(new Capabilities(machine, options), table);
  for (const { overload, types } of order) plan.step(overload, types);
  return asked.map(({ overload, types }) => {
    const step = plan.step(overload, types);
    expect(isCircular(step), overload.key).toBe(false);
    return `${overload.key} of ${types[0].name}: ${step.choice?.rule.name} at ${step.cost}`;
  });
}

const isCircular = (step, above = []) =>
  above.includes(step) || [...new Set(step.choice?.needs)].some((need) => isCircular(need, [...above, step]));

test.for(machines)('%s chooses the same in any order of requests', ([, machine]) => {
  const pick = picker();
  for (const doubles of ['exact', 'fast']) {
    const inOrder = choices(machine, { doubles }, rules, requests);
    const order = doubles === 'fast' ? requests.toReversed() : shuffled(requests, pick);
    expect(choices(machine, { doubles }, rules, requests, order)).toEqual(inOrder);
  }
});

describe('where costs tie', () => {
  const machine = { scalars: ['float'], costs: { exp2: 1, log2: 1 }, control: {}, features: [], limits: {} };
  const as = (operation, other) =>
    rule(`${operation.name}-as-${other.name}`, operation, ['float'], exact, (b, x) => b.apply(other, x));
  const asked = [op.sin, op.cos, op.tan].map(({ overloads }) => ({
    overload: overloads.get('float'),
    types: [floatType],
  }));
  const orders = asked.flatMap((first) => [
    [first, ...asked],
    [first, ...asked.toReversed()],
  ]);
  const chosen = (table, order) => choices(machine, {}, table, asked, order).map((line) => line.split(' ')[3]);

  test.for(orders.map((order) => [order]))('the earlier row wins, though its chain is longer: order %#', ([order]) => {
    const table = [as(op.sin, op.cos), as(op.sin, op.exp2), as(op.cos, op.tan), as(op.tan, op.log2)];
    expect(chosen(table, order)).toEqual(['sin-as-cos', 'cos-as-tan', 'tan-as-log2']);
  });

  test.for(orders.map((order) => [order]))('a circle of free rows is left: order %#', ([order]) => {
    const table = [as(op.sin, op.tan), as(op.sin, op.cos), as(op.tan, op.sin), as(op.cos, op.sin), as(op.cos, op.exp2)];
    expect(chosen(table, order)).toEqual(['sin-as-cos', 'cos-as-exp2', 'tan-as-sin']);
  });
});

describe("a target's own rules", () => {
  const fromAssembly = new Set(opcodeRules.map(({ operation }) => operation));
  const fromGlsl = requests.filter(({ overload }) => !fromAssembly.has(overload.operation));

  test.for(machines.filter(([, machine, { profile }]) => machine === profile.fragment))(
    'give %s what the whole table would',
    ([, machine, target]) => {
      const pick = picker();
      const withAssembly = rulesFor({ languages: [tgsiLanguage], targets: [target] }, target.profile);
      const lowered = () => shuffled(Object.keys(op), pick).slice(0, 30);
      for (const options of [{}, { doubles: 'fast', lower: lowered() }]) {
        const all = choices(machine, options, rules, requests);
        expect(choices(machine, options, withAssembly, requests)).toEqual(all);
        expect(choices(machine, options, target.rules, fromGlsl)).toEqual(
          all.filter((_, at) => fromGlsl.includes(requests[at])),
        );
      }
    },
  );

  // Whatever `lower` takes away, only what a machine has can end a chain.
  test.for(machines)('lack no row that %s could use under any options', ([, machine, target]) => {
    const own = new Set(rulesFor(everything, target.profile));
    for (const doubles of ['exact', 'fast']) {
      const capabilities = new Capabilities(machine, { doubles });
      const plan = new Plan(capabilities, rules);
      const usable = rules
        .filter((row) => !own.has(row) && !row.when && capabilities.admits(row))
        .filter((row) =>
          row.scalars.some((scalar) => {
            const overload = row.operation.overloads.get(scalar);
            const { uses } = tryRule(row, operandTypes(overload, 1));
            return uses.every((use) => plan.step(use.overload, use.types).cost < Infinity);
          }),
        );
      expect(usable.map(({ name }) => name)).toEqual([]);
    }
  });

  const source = `#version 450
uniform vec4 v;
uniform dvec2 d;
out vec4 color;
void main() { color = sin(v) + mod(v, 3.0) + float(any(lessThan(v, v.yzwx))) + float(int(v.x) / 3) + DOUBLES; }`;
  const outcome = (compile, options) => {
    try {
      return compile(source, { stage: 'fragment', ...options });
    } catch (error) {
      return error.message;
    }
  };

  test.for(everything.targets.map((target) => [target.profile.name, target] as const))(
    'give a compiler of %s alone the output of the whole one',
    ([target, definition]) => {
      const { compile } = compilerOf({ ...everything, languages: [glslLanguage], targets: [definition] });
      const plain = { target, defines: { DOUBLES: '0.0' } };
      const doubles = { target, defines: { DOUBLES: 'float(d.x * d.y)' } };
      expect(outcome(compile, plain).code).toBeTypeOf('string');
      for (const options of [
        plain,
        { ...plain, lower: ['sin', 'any', 'floor'] },
        doubles,
        { ...doubles, doubles: 'fast' },
      ])
        expect(outcome(compile, options)).toEqual(outcome(whole.compile, options));
    },
  );

  test("leave the whole table for a user's profile", () => {
    expect(rulesFor(everything, whole.profileOf('webgpu'))).toEqual(rules);
  });

  test('say so if a profile needs integers in floats and no target brings those rows', () => {
    const target = whole.profileOf('webgpu');
    target.fragment.scalars = ['bool', 'float'];
    const { compile } = compilerOf({ ...everything, languages: [glslLanguage], targets: [webgpuTarget] });
    expect(outcome(compile, { target, defines: { DOUBLES: '0.0' } })).toMatch(/no rules for that.*webgl1/);
  });
});
