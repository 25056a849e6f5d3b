// GL_LOWBEAM_wide_math as a shader meets it: asking for it, constant expressions, and what reaches the output.

import { describe, expect, test } from 'vitest';
import { linkSources } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { check, compile } from '../../../src/compiler/index.ts';
import { runShaderTest } from '../../../src/execute/index.ts';
import { runStage } from '../../../src/execute/run.ts';
import { doubleToBits, splitBits } from '../../../src/ir/ieee.ts';
import { summaryOf } from '../../../src/ir/summary.ts';
import { loweredFunction } from './measure.ts';
import { FUNCTIONS, mixedArguments } from './samples.ts';

const HEAD = '#version 450\n#extension GL_LOWBEAM_wide_math : require\n';

const showing = (value: string, declarations = 'uniform double x, y;', head = HEAD) =>
  `${head}${declarations}\nout uvec2 bits;\nvoid main() { bits = unpackDouble2x32(${value}); }`;

const moduleOf = (source: string, options = {}) => linkSources(everything, [{ source, stage: 'fragment' }], options)[0];
const bitsFrom = (module, uniforms = {}) => runStage(module, { uniforms }).outputs[0].bits;
const wordsOf = (x: number) => splitBits(doubleToBits(x));

test.for(FUNCTIONS)('%s has the same bits when folded, when executed and when lowered', (name) => {
  const calls = mixedArguments(name, 6);
  const call = (operands: string[]) => `${name === 'atan2' ? 'atan' : name}(${operands.slice(0, calls[0].length)})`;
  const general = moduleOf(showing(call(['x', 'y'])));
  for (const [index, result] of loweredFunction(name).results(calls).entries()) {
    const [x, y = 0] = calls[index];
    const literals = [x, y].map((operand) => `${operand.toExponential()}lf`);
    const folded = moduleOf(showing('RESULT', `const double RESULT = ${call(literals)};`));
    expect(summaryOf(folded).operations).toEqual([]);
    expect(bitsFrom(folded)).toEqual(wordsOf(result));
    expect(bitsFrom(general, { x, y })).toEqual(wordsOf(result));
  }
});

test('a vector is computed lane by lane', () => {
  const module = moduleOf(showing('dot(pow(dvec3(x, 3, y), dvec3(y, 2, x)), dvec3(1, 100, 10000))'));
  expect(bitsFrom(module, { x: 2, y: 5 })).toEqual(wordsOf(250932));
});

test('a call can give the size of an array', () => {
  const source = showing('double(table.length())', 'uniform float table[int(log2(1024.0lf))];');
  expect(bitsFrom(moduleOf(source))).toEqual(wordsOf(10));
});

test('without the extension, the message names it', () => {
  const [{ message }] = check(showing('sin(x)', undefined, '#version 450\n'), { stage: 'fragment' });
  expect(message).toContain("does not have sin(double); use '#extension GL_LOWBEAM_wide_math : enable'");
});

describe.for([
  ['the extension', HEAD, {}],
  ['a preset', '', { preset: 'three' }],
] as const)('with %s', ([, head, options]) => {
  const run = (value: string, declarations = '') =>
    bitsFrom(moduleOf(showing(value, `uniform double x; uniform int n; ${declarations}`, head), options), {
      x: 2,
      n: 1,
    });

  test('a double argument gets the double function', () => {
    expect(run('log(x)')).toEqual(wordsOf(Math.LN2));
  });

  test('an int argument still gets the float function', () => {
    expect(run('double(exp(n))')).toEqual(wordsOf(Math.fround(Math.E)));
  });

  test("the shader's own function comes first", () => {
    expect(run('sin(x)', 'double sin(double a) { return a + 5.0; }')).toEqual(wordsOf(7));
    expect(run('pow(x, 3.0)', 'double pow(double a, double b) { return a + b; }')).toEqual(wordsOf(5));
  });
});

test.for(['webgl2', 'webgpu'] as const)('on %s a shader gets only the kernels that it uses, each once', (target) => {
  const tablesIn = (value: string) => {
    const { code } = compile(showing(value), { target, stage: 'fragment' });
    const tables = ['TWO_OVER_PI', 'COTANGENT', 'ARC_TANGENT', 'POWER_OF_TWO', 'LOGARITHM'];
    return code.match(/\w+(?=(\[\d+\]|: array<.*>)? = \w+[[<(])/g).filter((name) => tables.includes(name));
  };
  expect(tablesIn('sin(x) + cos(y)')).toEqual(['TWO_OVER_PI']);
  expect(tablesIn('exp(x) + sinh(y)')).toEqual(['POWER_OF_TWO']);
  expect(tablesIn('pow(x, y) + log(x)').sort()).toEqual(['LOGARITHM', 'POWER_OF_TWO']);
});

test.for(['webgl2', 'webgpu', 'glsl330', 'essl310', 'tgsi'] as const)('the output for %s computes them', (target) => {
  const text = `[require]
GLSL >= 4.00
[vertex shader passthrough]
[fragment shader]
${HEAD}uniform dvec2 x;
out vec4 color;
// The library has the same names.
struct Real { double TWO_OVER_PI; };
double sizeOf(Real angle) { return sin(angle.TWO_OVER_PI); }
void main() {
  dvec2 powers = pow(x.yy, dvec2(0.5, 3.0));
  color = vec4(sizeOf(Real(x.x)) == -0.8178819121159085lf, equal(powers, dvec2(1.4142135623730951lf, 8)), 1);
}
[test]
uniform dvec2 x 1e300 2
draw rect ortho 0 0 2 2
probe rgba 0 0 1 1 1 1`;
  expect(runShaderTest(text, { target })).toMatchObject({ outcome: 'pass' });
});
