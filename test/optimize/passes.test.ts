import { describe, expect, test } from 'vitest';
import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { compile } from '../../src/compiler/index.ts';
import { Builder } from '../../src/ir/builder.ts';
import { Report } from '../../src/ir/diagnostics.ts';
import { walkModule } from '../../src/ir/module.ts';
import { validate } from '../../src/ir/validate.ts';
import { inline } from '../../src/optimize/inline.ts';
import { selectIndexed } from '../../src/optimize/select-indexed.ts';
import { runOnce } from '../support/assembly.ts';
import { randomShader } from './random-shaders.ts';

const FLAT = { branch: Infinity, loop: 1000, indexingLoop: 1000 };
const KEEP = { branch: -1, loop: -1, indexingLoop: -1 };

const read = (source) => linkSources(everything, [{ source, stage: 'fragment' }], {})[0];
const shader = (body, globals = '') =>
  read(
    `#version 130\nuniform vec4 u; uniform int n; ${globals}\nvoid main() { vec4 a = u; ${body} gl_FragColor = a; }`,
  );

function inlined(module, allowance) {
  const result = inline(module, new Builder(), allowance, new Report()).module;
  validate(result);
  return result;
}

function census(module) {
  const counts = {};
  walkModule(module, (node) => {
    const name = node.kind === 'operation' ? node.data.operation.name : node.kind;
    counts[name] = (counts[name] ?? 0) + 1;
  });
  return counts;
}

describe('inline', () => {
  test('forwards stores through calls, structs and single lanes', () => {
    const globals = 'struct S { vec4 v[2]; }; void put(out S s, float x) { s.v[1].y = x; }';
    const counts = census(inlined(shader('S s; put(s, a.w); a = vec4(s.v[1].y);', globals), KEEP));
    expect(counts).toEqual({ load: 1, swizzle: 1, store: 1 });
  });

  test('joins an early return with one select', () => {
    const globals = 'vec4 f(vec4 v) { if (v.x > 0.0) return -v; return v * v; }';
    const counts = census(inlined(shader('a = f(a);', globals), FLAT));
    expect([counts.select, counts.if, counts.call]).toEqual([1, undefined, undefined]);
  });

  test('unrolls a loop inside a loop', () => {
    const body = 'for (int i = 0; i < 2; i++) for (int j = 0; j < 3; j++) a = sin(a);';
    expect(census(inlined(shader(body), FLAT))).toEqual({ load: 1, sin: 6, store: 1 });
  });

  test('does not try an inner loop again in each turn of the loops around it', () => {
    const body = `${[...'ijk'].map((name) => `for (int ${name} = 0; ${name} < 50; ${name}++)`).join(' ')} a = sin(a);`;
    const b = new Builder();
    inline(shader(body), b, { branch: 0, loop: 8, indexingLoop: 8 }, new Report());
    expect(b.nodeCount).toBeLessThan(300);
  });

  test('unrolls past a conditional break, with the counter still constant', () => {
    const counts = census(inlined(shader('int i = 0; while (i < 3) { if (i == n) break; a *= u; i++; }'), FLAT));
    expect([counts.multiply, counts.equal, counts.add, counts.loop]).toEqual([3, 3, undefined, undefined]);
  });

  test('keeps a loop whose end is not known, and a branch that is too heavy', () => {
    const module = shader('for (int i = 0; i < n; i++) a *= u; if (a.x > 0.0) a = a * a + u;');
    const counts = census(inlined(module, { ...FLAT, branch: 1 }));
    expect([counts.loop, counts.multiply, counts.select]).toEqual([1, 2, undefined]);
  });

  test.each([1, 2, 3, 4, 5, 6])('leaves valid code with no call, switch, continue or return (seed %i)', (seed) => {
    for (const allowance of [FLAT, KEEP]) {
      const counts = census(inlined(read(randomShader(seed, true)), allowance));
      expect(['call', 'switch', 'continue', 'return'].filter((kind) => counts[kind])).toEqual([]);
    }
  });

  test('refuses calls that double at every level', () => {
    const chain = Array.from({ length: 40 }, (_, i) => `void f${i + 1}() { f${i}(); f${i}(); }`).join('\n');
    const module = shader('f40(); a = g;', `vec4 g; void f0() { g = u; }\n${chain}`);
    expect(() => inlined(module, FLAT)).toThrow(/longer than the limit of \d+ steps/);
  }, 30_000);
});

describe('selectIndexed', () => {
  const module = shader('a = table[n];', 'uniform vec4 table[4];');

  test('chooses among the elements', () => {
    const selected = selectIndexed(module, () => false, new Report());
    validate(selected);
    expect(census(selected).select).toBe(3);
  });

  test('leaves what the machine can index', () => {
    expect(selectIndexed(module, () => true, new Report())).toBe(module);
  });
});

describe('an invariant output is computed as it is written', () => {
  const shader = (qualifier) => `#version 120
    ${qualifier}
    uniform float x;
    void main() { gl_Position = vec4((x + 1000.0) + -1000.0); }`;
  const resultOf = (qualifier, target) => runOnce(shader(qualifier), { x: 1e-6 }, { target }, 'vertex')[0];

  test.each(['tgsi', 'arb', 'r300', 'r500'])('on %s', (target) => {
    expect(resultOf('', target)).toBe(Math.fround(1e-6));
    expect(resultOf('invariant gl_Position;', target)).toBe(0);
    expect(resultOf('#pragma STDGL invariant(all)', target)).toBe(0);
  });
});

test.each([
  ['(x * 1e30) * 1e30', 1e-30, 1e30],
  ['(x + 1048576.0) + -1048576.0', 1e-6, 0],
])('the extreme constants of %s are not combined', (expression, x, expected) => {
  const source = `uniform float x; void main() { gl_Position = vec4(${expression}); }`;
  const [result] = runOnce(source, { x }, { target: 'tgsi' }, 'vertex');
  expect(Math.abs(result - expected)).toBeLessThanOrEqual(1e-6 * expected);
});

test.each(['p.yxwz', '-p', '-p.yxwz'])(
  'a sum fuses the product that only it uses, and not %s, which is shared',
  (term) => {
    const source = `uniform vec4 a, b, c, d;
    void main() { vec4 p = a * b; gl_FragData[0] = c * d + ${term}; gl_FragData[1] = fract(p); }`;
    const { code } = compile(source, { target: 'tgsi', stage: 'fragment' });
    expect(code.match(/\b(MUL|MAD|ADD)\b/g)).toEqual(['MUL', 'MAD']);
  },
);
