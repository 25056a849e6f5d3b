import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { encodeVertices, vertexLayout } from '../../src/runtime/index.ts';

const PASS = { outcome: 'pass' };
const CORNERS = ['-1 -1', '1 -1', '1 1', '-1 1'];

const drawing = ({ inputs = '', value = 'vec4(0)', header = '', row = '', fragment, expected }) => `[require]
GLSL >= 4.40
SIZE 4 4
[vertex shader]
layout(location = 0) in vec2 corner; ${inputs} out vec4 passed;
void main() { gl_Position = vec4(corner, 0, 1); passed = ${value}; }
[fragment shader]
in vec4 passed; ${fragment ?? 'out vec4 color; void main() { color = passed; }'}
[vertex data]
corner/float/2 ${header}
${CORNERS.map((corner) => `${corner} ${row}`).join('\n')}
[test]
draw arrays GL_TRIANGLE_FAN 0 4
probe all rgba ${expected}`;

const FLOAT_TARGETS = [undefined, 'webgl2', 'webgl1', 'webgpu', 'glsl330', 'essl310', 'tgsi', 'arb', 'r300', 'r500'];

describe.each(FLOAT_TARGETS)('layout(component) on %s', (target) => {
  test.each(['head', 'tail'])('attributes share a location, which the host feeds as %s', (name) => {
    const text = drawing({
      inputs: 'layout(location = 1, component = 1) in vec3 tail; layout(location = 1) in float head;',
      value: 'vec4(tail, head)',
      header: `${name}/float/4`,
      row: '1.0 0.25 0.5 0.75',
      expected: '0.25 0.5 0.75 1',
    });
    expect(runShaderTest(text, { target })).toEqual(PASS);
  });

  test('every element of an array starts at the component', () => {
    const text = drawing({
      inputs: 'layout(location = 1, component = 2) in vec2 pairs[2];',
      value: 'vec4(pairs[1], pairs[0])',
      header: 'pairs[0]/float/4 pairs[1]/float/4',
      row: '0 0 0.75 1.0 0 0 0.25 0.5',
      expected: '0.25 0.5 0.75 1',
    });
    expect(runShaderTest(text, { target })).toEqual(PASS);
  });

  test('colours are joined on every way out of main', () => {
    const fragment = `layout(location = 0, component = 3) out float alpha; layout(location = 0) out vec3 rgb;
      void main() { rgb = vec3(0.25, 0.5, 0.75); alpha = 0.5; if (passed.x < 0.5) return; alpha = 1.0; }`;
    expect(runShaderTest(drawing({ fragment, expected: '0.25 0.5 0.75 0.5' }), { target })).toEqual(PASS);
  });
});

test.each([undefined, 'webgl2', 'webgpu', 'tgsi'])('integers and doubles start at a component on %s', (target) => {
  const text = drawing({
    inputs: `layout(location = 1) in int signed; layout(location = 1, component = 1) in uint bits;
      layout(location = 2, component = 2) in double second;`,
    value: 'vec4(signed == -3, bits == 0xffffffffu, second == 0.1lf, 1)',
    header: 'signed/int/2 second/double/2',
    row: '-3 -1 7.0 0.1',
    expected: '1 1 1 1',
  });
  expect(runShaderTest(text, { target })).toEqual(PASS);
});

const stage = (stage, text, options = {}) => compile(`#version 450\n${text}`, { stage, target: 'webgl2', ...options });

describe('the host', () => {
  const { reflection, warnings } = stage(
    'vertex',
    `layout(location = 0) in vec2 uv; layout(location = 0, component = 3) in float weights[2];
    void main() { gl_Position = vec4(uv, weights[0], weights[1]); }`,
  );

  test("finds the source's attributes in the reflection", () => {
    expect(warnings).toEqual([]);
    expect(reflection.attributes).toMatchObject([
      { name: 'uv', type: 'vec2', location: 0, emittedType: 'vec4' },
      { name: 'weights', type: 'float[2]', location: 0, component: 3, parts: [{ location: 1 }] },
    ]);
  });

  test('gets each location once, with every value at its component', () => {
    const { bytes, count, layout } = encodeVertices(reflection, { uv: [1, 2, 5, 6], weights: [3, 4, 7, 8] });
    expect(count).toBe(2);
    expect(layout.attributes).toEqual([
      { shaderLocation: 0, offset: 0, format: 'float32x4' },
      { shaderLocation: 1, offset: 16, format: 'float32x4' },
    ]);
    expect([...new Float32Array(bytes)]).toEqual([1, 2, 0, 3, 0, 0, 0, 4, 5, 6, 0, 7, 0, 0, 0, 8]);
    expect(vertexLayout(reflection, ['uv']).attributes).toEqual([layout.attributes[0]]);
  });

  test("finds the source's colours in the reflection", () => {
    const text = `layout(location = 1) out vec2 rg; layout(location = 1, component = 2) out float b;
      void main() { rg = vec2(1); b = 1; }`;
    expect(stage('fragment', text).reflection.outputs).toEqual([
      { name: 'rg', type: 'vec2', location: 1, emittedName: 'rg_b' },
      { name: 'b', type: 'float', location: 1, component: 2, emittedName: 'rg_b' },
    ]);
  });
});

describe('a component that GLSL forbids', () => {
  test.each([
    ['layout(location = 0, component = 2) in vec3 a; float b;', /vec3 cannot start at component 2/],
    ['layout(location = 0, component = 1) in double a; float b;', /double cannot start at component 1/],
    ['layout(location = 0) in vec3 a; layout(location = 0, component = 2) in float b;', /'b' overlaps 'a'/],
    ['layout(location = 0) in int a; layout(location = 0, component = 2) in float b;', /differ too much in type/],
  ])('is a warning in %s', (inputs, message) => {
    const { warnings } = stage('vertex', `${inputs} void main() { gl_Position = vec4(float(a) + b); }`);
    expect(warnings[0].message).toMatch(message);
  });

  test('is an error where an integer and a float share a colour', () => {
    const text = 'layout(location = 0) out int a; layout(location = 0, component = 1) out float b; void main() {}';
    expect(() => stage('fragment', text)).toThrow(/differ too much in type/);
  });
});

test('varyings that share locations meet when their stages are compiled apart under other names', () => {
  const locations = (name, word, first, second) => {
    const text = `layout(location = 0, component = 2) ${word} vec2 ${first};
      layout(location = 1, component = 2) ${word} vec2 ${second}; void main() {}`;
    const { varyings } = stage(name, text, { target: 'webgpu' }).reflection;
    return [first, second].map((wanted) => varyings.find((varying) => varying.name === wanted).location);
  };
  expect(locations('vertex', 'out', 'a', 'b')).toEqual(locations('fragment', 'in', 'z', 'y'));
});
