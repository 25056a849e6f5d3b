// The forms that a uniform's value can take, and the updating of a three.js material.

import { Color, Matrix3, Matrix4, Quaternion, ShaderMaterial, Texture, Vector2, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { encodeBuffer, encodeUniforms, encodeVertices, threeUniforms } from '../../src/runtime/index.ts';

const SOURCE = `#version 450
#extension GL_ARB_gpu_shader_int64 : enable
struct Light { vec3 tint; float power; };
uniform dvec3 eye; uniform vec4 turn; uniform mat4 view; uniform mat3 normals; uniform uint64_t id;
uniform float gain = 2.0; uniform float w[3]; uniform vec2 points[2]; uniform int grid[2][2]; uniform Light lights[2];
out vec4 color;
void main() {
  int i = int(gl_FragCoord.x);
  color = view * turn + vec4(normals * vec3(eye) + lights[i].tint, lights[i].power) + vec4(points[i], w[i], grid[i][i]);
  color *= gain * float(id);
}`;

describe.each(['webgl2', 'webgpu'])('on %s', (target) => {
  const { reflection } = compile(SOURCE, { stage: 'fragment', target });
  const encoded = (values) => {
    const { calls, buffers } = encodeUniforms(reflection, values);
    return [calls, buffers.map(({ bytes }) => new Uint32Array(bytes))];
  };

  test.each([
    [{ eye: new Vector3(0.1, 2, 3) }, { eye: [0.1, 2, 3] }],
    [{ eye: { x: 1, y: 0, z: 3 } }, { eye: [1, 0, 3] }],
    [{ turn: new Quaternion(1, 2, 3, 4) }, { turn: [1, 2, 3, 4] }],
    [{ view: new Matrix4().makeTranslation(5, 6, 7) }, { view: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1] }],
    [{ normals: new Matrix3(1, 2, 3, 4, 5, 6, 7, 8, 9) }, { normals: [1, 4, 7, 2, 5, 8, 3, 6, 9] }],
    [{ w: Float32Array.of(1, 2, 3) }, { 'w[0]': 1, 'w[1]': 2, 'w[2]': 3 }],
    [{ w: [1, 2] }, { 'w[0]': 1, 'w[1]': 2 }],
    [{ points: [1, 2, 3, 4] }, { 'points[0]': [1, 2], 'points[1]': [3, 4] }],
    [{ points: [new Vector2(1, 2), [3, 4]] }, { 'points[0]': [1, 2], 'points[1]': [3, 4] }],
    [{ grid: [1, 2, 3] }, { 'grid[0][0]': 1, 'grid[0][1]': 2, 'grid[1][0]': 3 }],
    [{ grid: [[1], [3, 4]] }, { 'grid[0][0]': 1, 'grid[1][0]': 3, 'grid[1][1]': 4 }],
    [
      { lights: [{ power: 2 }, { tint: new Color(1, 0.5, 0) }] },
      { 'lights[0].power': 2, 'lights[1].tint': [1, 0.5, 0] },
    ],
  ])('%j sets the leaves %j', (values, leaves) => {
    expect(encoded(values)).toEqual(encoded(leaves));
    expect(encoded(values)).not.toEqual(encoded({}));
  });

  test.each([
    [{ eye: new Vector2() }, "'eye' takes 3 values, not 2"],
    [{ eye: new Texture() }, "'eye' takes numbers, vectors or matrices, not this object"],
    [{ eye: null }, "'eye' takes numbers, vectors or matrices, not null"],
    [{ id: () => 1 }, "'id' takes numbers, vectors or matrices, not this function"],
    [{ id: [() => 1] }, "'id' takes numbers, vectors or matrices, not this function"],
    [{ w: [1, 2, 3, 4] }, "'w' takes 3 values, not 4"],
    [{ points: [1, 2, 3] }, "'points' takes 4 values, not 3"],
    [{ lights: [1, 2] }, "'lights' takes a list of objects, or a key for each element"],
    [{ 'lights[0]': [1, 2] }, "'lights[0]' takes an object with its members"],
    [{ lights: [{ powr: 1 }] }, "the program has no uniform 'lights[0].powr'; the nearest is 'lights[0].power'"],
  ])('refusal %#', (values, message) => {
    expect(() => encoded(values)).toThrow(expect.objectContaining({ message }));
  });
});

test('buffers and vertices take lists of vectors', () => {
  const text =
    '#version 450\nin vec2 place; uniform Path { vec2 steps[2]; }; void main() { gl_Position = vec4(place, steps[1]); }';
  const { reflection } = compile(text, { stage: 'vertex', target: 'webgpu' });
  const vectors = [new Vector2(1, 2), new Vector2(3, 4)];
  expect([...new Float32Array(encodeVertices(reflection, { place: vectors }).bytes)]).toEqual([1, 2, 3, 4]);
  expect([...new Float32Array(encodeBuffer(reflection, 'Path', { 'steps[]': vectors }))]).toEqual([
    1, 2, 0, 0, 3, 4, 0, 0,
  ]);
});

describe("threeUniforms, with a material's uniforms", () => {
  const { reflection } = compile(SOURCE, { stage: 'fragment', target: 'webgl2' });
  const START = { gain: 5, w: [1, 2, 3], eye: [1, 2, 3], lights: [{ power: 7 }, { tint: [1, 1, 1], power: 8 }] };
  const newMaterial = () => new ShaderMaterial({ uniforms: threeUniforms(reflection, START) });

  test('changes what is named, in the entries that are there, and keeps the rest', () => {
    const { uniforms } = newMaterial();
    const map = { value: new Texture() };
    const { w } = Object.assign(uniforms, { map });
    const changes = { 'w[1]': 0, 'lights[1].power': 9, eye: new Vector3(0.1, 0, 0), id: 3n };
    expect(threeUniforms(reflection, changes, uniforms)).toBe(uniforms);
    expect(uniforms.w).toBe(w);
    expect([w.value, uniforms.gain.value, uniforms.lights.value.map(({ power }) => power)]).toEqual([
      [1, 0, 3],
      5,
      [7, 9],
    ]);
    expect(uniforms).toEqual({ ...threeUniforms(reflection, { ...START, ...changes }), map });
  });

  test("updates a clone without touching the original, and reads values of the user's own", () => {
    const material = newMaterial();
    const { uniforms } = material.clone();
    uniforms.points = { value: [new Vector2(1, 2), new Vector2(3, 4)] };
    threeUniforms(reflection, { 'lights[0].power': 1, 'points[1]': [5, 6] }, uniforms);
    expect([uniforms.lights.value[0].power, uniforms.points.value]).toEqual([1, [1, 2, 5, 6]]);
    expect(material.uniforms).toEqual(newMaterial().uniforms);
  });

  test('changes nothing if a value is refused', () => {
    const { uniforms } = newMaterial();
    expect(() => threeUniforms(reflection, { gain: 1, eye: [1] }, uniforms)).toThrow("'eye' takes 3 values");
    expect(uniforms.gain.value).toBe(5);
  });
});
