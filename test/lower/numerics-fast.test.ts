// Fast doubles in whole shaders, on a driver that regroups and fuses float arithmetic.

import { describe, expect, test } from 'vitest';
import { linkSources, startCompilation } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { compile } from '../../src/compiler/index.ts';
import { runStage } from '../../src/execute/run.ts';
import { Copier } from '../../src/ir/copy.ts';
import { range } from '../../src/ir/types.ts';
import { commonPasses } from '../../src/lower/common-passes.ts';
import { legalise } from '../../src/lower/legalise.ts';
import { runPasses } from '../../src/pipeline/run-passes.ts';
import { picker } from '../rules/checker/inputs.ts';

const shader = (expression) => `#version 400
  in vec4 parts; out vec2 result;
  void main() {
    double x = double(parts.x) + parts.y, y = double(parts.z) + parts.w;
    double value = ${expression};
    result = vec2(value, value - float(value));
  }`;

const pick = picker();
const part = (scale) => Math.fround((1 + pick(2 ** 23) / 2 ** 23) * scale);
const inputs = range(2000).map(() => ({ parts: [1, 2 ** -26, 4, -(2 ** -24)].map(part) }));

/** The fewest right bits in any result. */
function bitsOf(expression, meaning, target, alter = (module) => module) {
  const options = { target, doubles: 'fast' };
  const compilation = startCompilation(everything, options);
  const [module] = runPasses(
    commonPasses,
    linkSources(everything, [{ source: shader(expression), stage: 'fragment' }], options),
    compilation,
  );
  const { outputs } = runStage(alter(legalise(module, compilation)), { inputs, fastMath: true });
  const errors = inputs.map(({ parts: [first, second, third, fourth] }, index) => {
    const [head, tail] = outputs[index].result;
    return Math.abs((head + tail) / meaning(first + second, third + fourth) - 1);
  });
  return -Math.log2(Math.max(...errors));
}

const FORMULAS = [
  ['x + y', (x, y) => x + y],
  ['x - y', (x, y) => x - y],
  ['x * y', (x, y) => x * y],
  ['x / y', (x, y) => x / y],
  ['sqrt(x)', Math.sqrt],
  ['2.0 * x * y + 0.1lf', (x, y) => 2 * x * y + 0.1],
];

describe.for(['webgl2', 'webgpu', 'webgl1'])('with fast math on %s', (target) => {
  test.for(FORMULAS)('%s keeps 44 bits', ([expression, meaning]) => {
    expect(bitsOf(expression, meaning, target)).toBeGreaterThan(44);
  });
});

test('the same driver ruins the pairs once it can see through them', () => {
  // With the uniform known to be zero, the Builder drops every xor.
  class Seeing extends Copier {
    node(node) {
      return node.kind === 'load' && node.args[0].data?.name === 'hiddenZero_'
        ? this.b.zero(node.type)
        : super.node(node);
    }
  }
  expect(
    bitsOf(
      'x + y',
      (x, y) => x + y,
      'webgl2',
      (module) => new Seeing().module(module),
    ),
  ).toBeLessThan(30);
});

describe.for(['webgl2', 'webgpu'])('on %s', (target) => {
  const options = { target, stage: 'fragment', doubles: 'fast' };
  const uniformsOf = (...subject) => compile(...subject).reflection.uniforms;

  test('the hidden zero is a listed uniform that the host can reach', () => {
    const [zero] = uniformsOf(shader('x * y'), options);
    expect(zero).toMatchObject({ name: 'hiddenZero_', type: 'float' });
    expect(zero.calls ?? zero.places).toHaveLength(1);
  });

  test('other shaders get no such uniform', () => {
    expect(uniformsOf(shader('x * y'), { ...options, doubles: 'exact' })).toEqual([]);
    expect(uniformsOf('void main() { gl_FragColor = vec4(1.0); }', options)).toEqual([]);
  });

  test("a constant beyond a float's range gets a warning", () => {
    const { warnings } = compile(shader('x * 1e300lf'), options);
    expect(warnings).toMatchObject([{ line: 5, message: expect.stringContaining('1e+300 becomes infinite') }]);
  });
});

test('a uniform equals the literal that has its value', () => {
  const source = `#version 400
    uniform dvec3 sent; out vec3 same;
    void main() { same = vec3(equal(sent, dvec3(0.1lf, -0.743643887037151lf, 16777217.0lf))); }`;
  const options = { target: 'webgl2', doubles: 'fast' };
  const [module] = linkSources(everything, [{ source, stage: 'fragment' }], options);
  const uniforms = { sent: [0.1, -0.743643887037151, 16777217] };
  expect(runStage(legalise(module, startCompilation(everything, options)), { uniforms }).outputs).toEqual([
    { same: [1, 1, 1] },
  ]);
});
