import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { draw, linkPair } from '../glsl/support.ts';
import { build, COVER, HEAD, run } from '../wgsl/support.ts';
import { countedLoops, discards, modernValues, values } from './awkward-shapes.ts';

const fragment = (source, target) => compile(HEAD + source, { target, stage: 'fragment' });

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browsing = useBrowser();

  describe.each([
    ['webgl2', [...discards, ...values, ...modernValues]],
    ['webgl1', [...discards, ...values, ...countedLoops]],
  ])('%s', (target, cases) => {
    test.each(cases)('$name', async ({ source, expected, values }) => {
      expect(await draw(browsing.page, target, linkPair(HEAD + source, { target }), values)).toEqual(expected);
    });

    test('samplers in an array of six dimensions', async () => {
      const source = `${HEAD}uniform sampler2D t[2][1][1][1][1][2]; uniform int one = 1; out vec4 color;
        vec4 read(sampler2D s) { return texture(s, vec2(0)); } void main() { color = read(t[one][0][0][0][0][0]); }`;
      expect(await draw(browsing.page, target, linkPair(source, { target }))).toEqual([21, 22, 23, 24]);
    });

    test('the stages agree on a flattened uniform and varying', async () => {
      const shared = `${HEAD}struct A { float x[2][2]; }; struct B { A a; }; struct C { B b; }; struct E { C c; }; uniform E e;`;
      const vertex = `${shared} in vec4 corner; out float v[2][1][1][1][1][2];
        void main() { gl_Position = corner; A a = e.c.b.a; v[1][0][0][0][0] = a.x[0]; }`;
      const source = `${shared} in float v[2][1][1][1][1][2]; out vec4 color;
        void main() { color = vec4(v[1][0][0][0][0][1], e.c.b.a.x[1][0], 0, 0) / 255.0; }`;
      const given = { 'e.c.b.a.x[0][1]': 3, 'e.c.b.a.x[1][0]': 4 };
      expect(await draw(browsing.page, target, linkPair(source, { target }, vertex), given)).toEqual([3, 4, 0, 0]);
    });
  });

  test.each([...discards, ...values, ...modernValues])('webgpu: $name', async ({ source, expected, values }) => {
    const { pixels } = await run(browsing, build({ vertex: COVER, fragment: source }), { size: 1, uniforms: values });
    expect(pixels[0][0].map((lane) => Math.round(lane * 255))).toEqual(expected);
  });
});

test.each(countedLoops)('WebGL 1 has no warning for $name', ({ source }) => {
  expect(fragment(source, 'webgl1').warnings).toEqual([]);
});

test.each([
  'do { color += u; if (u > 0.0) i++; } while (i < 2000);',
  'do { color += u; if (u > 0.0) continue; i++; } while (i < 2000);',
  'do { color += u; if (u > 0.0) i = 0; } while (++i < 2000);',
  'do { color += u; reset(); } while (++g < 2000);',
  'if (u > 0.0) i = -5; do color += u; while (++i < 2000);',
  'do color += u; while (++i < 2000 || color.x < u);',
  'do color += u; while ((i += 2) != 7);',
  'while (true) { color += u; if (u > 0.0) continue; if (++i > 5) break; }',
  'for (int j = 0; j < 2; j++) { do color += u; while (++i < 2000); i = -i; }',
  'add(2000); add(3000);',
])('WebGL 1 warns that it caps %s', (loop) => {
  const source = `uniform float u; out vec4 color; int g; void reset() { if (u > 0.0) g = 0; }
    void add(int count) { while (count-- > 0) color += u; } void main() { int i = 0; ${loop} }`;
  expect(fragment(source, 'webgl1').warnings).toMatchObject([{ message: expect.stringContaining('after 1024 turns') }]);
});

test.each(['webgl2', 'webgl1', 'webgpu'])(
  'on %s a short loop runs on after a discard, for its derivatives',
  (target) => {
    const source = (count) => `uniform sampler2D t; in vec2 uv; out vec4 color; void main() {
    if (uv.x < 0.0) discard;
    for (int i = 0; i < ${count}; i++) for (int j = 0; j < ${count}; j++) color += texture(t, uv + vec2(i, j)); }`;
    expect(fragment(source(9), target).code).not.toContain('discarded');
    expect(fragment(source(999), target).code).toContain('discarded');
  },
);

test('a row of samplers cannot be passed out of a flattened array', () => {
  const source = `uniform sampler2D t[2][1][1][1][1][2]; out vec4 color;
    vec4 read(sampler2D row[2]) { return texture(row[1], vec2(0)); } void main() { color = read(t[1][0][0][0][0]); }`;
  expect(() => fragment(source, 'webgl2')).toThrow(/'t' nests so deeply.*pass each sampler by itself/);
});
