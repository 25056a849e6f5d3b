import { expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';

function places(block) {
  const { reflection } = compile(
    `#version 450\nlayout(local_size_x = 1) in;\nstruct S { vec2 v; float f; };\n${block};\nvoid main() {}`,
    { stage: 'compute', target: 'essl310' },
  );
  const [{ members = reflection.uniforms, size }] = reflection.buffers;
  return { size, ...Object.fromEntries(members.map(({ name, places: [{ buffer: _, ...place }] }) => [name, place])) };
}

const MEMBERS = '{ float a; vec3 b; float c[2]; mat2 d; S e; layout(row_major) mat2x3 f; dvec3 g; double h; }';

test('std140', () => {
  expect(places(`layout(std140) uniform B ${MEMBERS}`)).toEqual({
    size: 192,
    a: { offset: 0 },
    b: { offset: 16 },
    'c[0]': { offset: 32 },
    'c[1]': { offset: 48 },
    d: { offset: 64, columnStride: 16 },
    'e.v': { offset: 96 },
    'e.f': { offset: 104 },
    f: { offset: 112, columnStride: 4, rowStride: 16 },
    g: { offset: 160 },
    h: { offset: 184 },
  });
});

test('std430', () => {
  expect(places(`layout(std430) buffer B ${MEMBERS}`)).toMatchObject({
    size: 128,
    'c[1]': { offset: 32 },
    d: { offset: 40, columnStride: 8 },
    'e.f': { offset: 64 },
    f: { offset: 72, columnStride: 4, rowStride: 8 },
    g: { offset: 96 },
    h: { offset: 120 },
  });
});

test('explicit offsets, and an array of run-time size', () => {
  expect(
    places('layout(std430) buffer B { layout(offset = 8) float a; layout(align = 32) int b; S items[]; } instance'),
  ).toMatchObject({
    'B.a': { offset: 8 },
    'B.b': { offset: 32 },
    'B.items[].f': { offset: 48, arrayStride: 16 },
  });
});
