import { describe, expect, test } from 'vitest';
import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { ExecutionError } from '../../src/execute/index.ts';
import { kernelFor } from '../../src/execute/interpreter/kernels.ts';
import { callable, runStage } from '../../src/execute/run.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import { evaluate } from '../../src/ir/operation.ts';
import * as op from '../../src/ir/operations.ts';
import { range } from '../../src/ir/types.ts';
import { edgeOperands, operandSource } from '../rules/checker/inputs.ts';
import { each, results } from './support.ts';

const ints = (declarations: string, body: string, values: number[], options = {}) =>
  results(`flat in int n; ${declarations}`, body, { ...each('n', values), ...options }, 'int').map(
    (lanes) => lanes?.[0],
  );

describe('invocations in lockstep', () => {
  test('leave loops at their own times, in more than one batch', () => {
    const collatz = (n: number): number => (n <= 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2));
    const body = 'for (int x = n; x > 1; result++) { if (x % 2 == 0) { x /= 2; continue; } x = 3 * x + 1; }';
    expect(ints('', body, range(150))).toEqual(range(150).map(collatz));
  });

  test('return from inside nested loops, and keep their out parameters', () => {
    const factor = `bool factor(int x, out int first) {
      for (first = 2; first < x; first++) for (int j = 2; j < x; j++) if (first * j == x) return true;
      return false;
    }`;
    expect(ints(factor, 'int f; result = factor(n, f) ? f : -f;', [15, 7, 4, 49])).toEqual([3, -7, 2, 7]);
  });

  test('fall through a switch whose default is in the middle', () => {
    const body =
      'switch (n) { case 1: result += 1; default: result += 10; break; case 2: result += 100; case -3: result += 1000; }';
    expect(ints('', body, [1, 2, -3, 9])).toEqual([11, 1100, 1000, 10]);
  });

  test('index arrays apart, and stay inside them', () => {
    const body =
      'int before = 7; int a[3] = int[](1, 2, 3); int after = 9; a[n] += 10; result = before + a[0] * 100 + a[2] * 10000 + after;';
    expect(ints('', body, [0, 2, -5, 50])).toEqual([31116, 130116, 31116, 130116]);
  });

  test('keep 64-bit integers whose bits are those of a NaN', () => {
    const body = 'uint64_t a[2]; a[n] = 0x7ff0000000000001ul + uint64_t(n); result = int(a[n] - 0x7ff0000000000000ul);';
    expect(ints('', body, [0, 1])).toEqual([1, 2]);
  });

  test('end a loop that only a discard leaves', () => {
    expect(ints('', 'while (true) { if (n > 0) discard; if (n == 0) break; } result = 5;', [1, 0])).toEqual([
      undefined,
      5,
    ]);
  });
});

describe('derivatives', () => {
  const square = { ...each('v', [1, 3, 10, 16]), inQuads: true };

  test('are fine unless they are asked to be coarse', () => {
    expect(results('in float v;', 'result = vec4(dFdx(v), dFdy(v), dFdxCoarse(v), fwidth(v));', square)).toEqual([
      [2, 9, 2, 11],
      [2, 13, 2, 15],
      [6, 9, 2, 15],
      [6, 13, 2, 19],
    ]);
  });

  test('still see a neighbour that was discarded', () => {
    const body = 'float w = 0.0; if (v == 3.0) discard; w = v * 2.0; result = dFdx(w);';
    expect(results('in float v;', body, square, 'float')).toEqual([[4], undefined, [12], [12]]);
  });
});

test('an endless loop ends with its place', () => {
  const spin = () => ints('', '\nwhile (n > 0) result++;', [0, 1], { stepLimit: 1000 });
  expect(spin).toThrow(ExecutionError);
  expect(spin).toThrow('shader:6: still running after 1000 steps');
});

test('a procedure can be called by itself, and counts the operations that run', () => {
  const source = '#version 460\ndvec2 f(dvec2 x, bool twice) { return twice ? x * x * x : x * x; }';
  const [module] = linkSources(everything, [{ source, stage: 'fragment' }], { exports: ['f'] });
  const f = callable(module);
  expect(f.call([1 + 2 ** -30, 3], [false])).toEqual([(1 + 2 ** -30) ** 2, 9]);
  const once = f.operations;
  expect(once).toBeGreaterThanOrEqual(2);
  f.callEach(range(100).map(() => [[1, 1], [false]]));
  expect(f.operations).toBe(101 * once);
});

test('uniforms are set by leaf or whole, and keep their initializers otherwise', () => {
  const source = `#version 330
    struct Light { vec2 place; int power; };
    uniform Light lights[2]; uniform mat2 m; uniform float k = 4.0;
    void main() { gl_Position = vec4(lights[1].place, m[1][0], k); }`;
  const [module] = linkSources(everything, [{ source, stage: 'vertex' }], {});
  const { outputs } = runStage(module, { uniforms: { 'lights[1].place': [1, 2], m: [0, 0, 3, 0] } });
  expect(outputs).toEqual([{ gl_Position: [1, 2, 3, 4] }]);
});

test.for([
  ['1 << n', 4, 32],
  ['7 / n', 2, 0],
  ['n % 3', 7, -7],
  ['int(float(n) * 1e6)', 3, 1e6],
  ['int(uint(float(n)))', 3, -3],
  ['bitfieldExtract(-1, n, 8)', 24, 25],
] as const)('poison spoils %s only where GLSL leaves it undefined', ([expression, safe, unsafe]) => {
  const [plain, poisoned] = [false, true].map((poison) =>
    ints('', `result = ${expression};`, [safe, unsafe], { poison }),
  );
  expect(poisoned[0]).toBe(plain[0]);
  expect(poisoned[1]).not.toBe(plain[1]);
});

describe('fast math', () => {
  const run = (declarations: string, body: string, v: number[], fastMath: boolean) =>
    results(`in vec2 v; ${declarations}`, body, { ...each('v', [v]), uniforms: { one: 1 }, fastMath }, 'float')[0]?.[0];
  const twoSum = (hide: string) => `uniform float one;
    vec2 twoSum(vec2 x) { vec2 r; r.x = (x.x + x.y)${hide}; float y = (r.x - x.x)${hide}; r.y = x.y - y; return r; }`;

  test('loses the error term of a naive two-sum, through calls and variables', () => {
    expect(run(twoSum(''), 'result = twoSum(v).y;', [1, 2 ** -30], false)).toBe(2 ** -30);
    expect(run(twoSum(''), 'result = twoSum(v).y;', [1, 2 ** -30], true)).toBe(0);
  });

  test('keeps one that is hidden behind a uniform', () => {
    expect(run(twoSum(' * one'), 'result = twoSum(v).y;', [1, 2 ** -30], true)).toBe(2 ** -30);
  });

  test("undoes Veltkamp's split, and fuses a product into a sum", () => {
    const split = 'float c = v.x * 4097.0; result = c - (c - v.x);';
    expect([false, true].map((mode) => run('', split, [1 + 2 ** -20, 0], mode))).toEqual([1, 1 + 2 ** -20]);
    const fused = 'result = v.x * v.x + v.y;';
    expect([false, true].map((mode) => run('', fused, [1 + 2 ** -12, -1 - 2 ** -11], mode))).toEqual([0, 2 ** -24]);
  });
});

test('each kernel computes what its evaluator does', () => {
  const overloads = Object.values(op).flatMap((operation) => [...operation.overloads.values()].filter(kernelFor));
  expect(overloads.length).toBeGreaterThan(30);
  for (const overload of overloads) {
    const types = operandTypes(overload, 1);
    const all = [...edgeOperands(types, 3000), ...range(500).map(operandSource(types))];
    const wrong = all.filter((operands) => {
      const cells = Float64Array.from([0, ...operands.flat()]);
      kernelFor(overload)?.(cells, 1, 0, 1, 2, 3);
      return !Object.is(cells[0], evaluate(overload, operands, types)[0]);
    });
    expect(wrong, overload.key).toEqual([]);
  }
});
