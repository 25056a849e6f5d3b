import { describe, expect, test } from 'vitest';
import { accepted, outputs, read } from './support.ts';

const names = (module) => module.variables.map(({ name }) => name);

describe('shadertoy', () => {
  const options = { preset: 'shadertoy' };
  const image = 'void mainImage(out vec4 color, in vec2 place) { color = vec4(place / iResolution.xy, iTime, 0); }';

  test.each(['', '#version 300 es\nprecision highp float;\n', 'uniform float iTime;\n'])(
    'runs mainImage after %j',
    (head) => {
      const run = { uniforms: { iResolution: [8, 4, 1], iTime: 3 }, inputs: [{ gl_FragCoord: [2, 2, 0, 1] }] };
      expect(outputs(head + image, options, run).gl_FragColor).toEqual([0.25, 0.5, 3, 1]);
    },
  );

  test('declares only what is used, and has the wide types', () => {
    const source =
      'double f() { return double(uint64_t(iFrame) << 40) + texture(iChannel1, iChannelResolution[1].xy).x; }';
    expect(names(accepted(source, options))).toEqual(['iFrame', 'iChannel1', 'iChannelResolution']);
  });

  test("messages point at the user's lines", () => {
    expect(read('\nfloat x = nope;', options).errors).toMatchObject([{ line: 2, column: 11 }]);
    expect(read('\nvoid mainImage(out vec4 color) {}', options).errors).toMatchObject([{ line: 2, column: 6 }]);
  });
});

describe('three', () => {
  test('a vertex shader has the attributes and matrices', () => {
    const source = `attribute vec3 normal; varying vec2 place;
      void main() { place = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position + normal, 1.0); }`;
    expect(names(accepted(source, { preset: 'three', stage: 'vertex' }))).toEqual([
      'normal',
      'place',
      'uv',
      'gl_Position',
      'projectionMatrix',
      'modelViewMatrix',
      'position',
    ]);
  });

  test('a fragment shader has the older names, and no attributes', () => {
    const source =
      'uniform sampler2D map; void main() { gl_FragColor = texture2DLodEXT(map, cameraPosition.xy, 0.0); }';
    expect(names(accepted(source, { preset: 'three' }))).toEqual(['map', 'gl_FragColor', 'cameraPosition']);
    expect(read('vec2 f() { return uv; }', { preset: 'three' }).errors[0].message).toMatch("'uv' is not declared");
  });
});
