import { SourceMap } from 'node:module';
import { expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { floatText } from '../../../src/support/float-text.ts';

const SOURCE = `uniform float scale;
varying vec2 place;
float shade(float amount) {
  return amount - -scale;
}
void main() {
  float level = shade(place.x);
  gl_FragColor = vec4(level);
}`;

const fragment = (source, options) => compile(source, { target: 'webgl2', stage: 'fragment', ...options });

test('a float literal is short, and reads back as the same bits', () => {
  const texts = [0.1, -0, 1, 16777216, 1e20, 1e-7, 3.4028234663852886e38].map((value) => floatText(Math.fround(value)));
  expect(texts).toEqual(['0.1', '-0.0', '1.0', '16777216.0', '1e+20', '1e-7', '3.402823466e+38']);
  const floats = new Float32Array(Uint32Array.from({ length: 5000 }, (_, index) => index * 858_993).buffer);
  for (const value of floats.filter(Number.isFinite)) expect(Math.fround(Number(floatText(value)))).toBe(value);
});

test('minifying keeps the names that the host and the other stage see', () => {
  expect(fragment(SOURCE, { minify: true }).code).toBe(
    '#version 300 es\nprecision highp float;precision highp int;uniform float scale;in vec2 place;' +
      'layout(location=0)out vec4 glFragColor;float a(float a){return a- -scale;}' +
      'void main(){float b=a(place.x);glFragColor=vec4(b);}\n',
  );
});

test.each([
  ['webgl2', false],
  ['webgl2', true],
  ['webgpu', false],
])("the source map leads to the user's line: %s, minified %s", (target, minify) => {
  const { code, map } = fragment(SOURCE, { target, minify, sourceMap: true, fileName: 'a.frag' });
  const before = code.slice(0, code.search(/return \w+ ?- -/)).split('\n');
  const entry = new SourceMap(map).findEntry(before.length - 1, before.at(-1).length);
  expect(entry).toMatchObject({ originalSource: 'a.frag', originalLine: 3, originalColumn: 2 });
  expect(map.sourcesContent).toEqual([SOURCE]);
});

test("the compiler's own names give way to the user's", () => {
  const { code } = fragment(`uniform float u; float smoothstep_float = 2.0;
    void main() { gl_FragColor.xy = vec2(u * 3.0, u * 3.0 + 1.0); float t = smoothstep(u, 1.0, 0.5 * u); gl_FragColor.z = t * smoothstep_float; }`);
  expect(code).toContain('float t_1 = u * 3.0;');
  expect(code).toContain('float t = smoothstep_float_1(');
});

test('nothing is computed again inside a loop', () => {
  const { code } = fragment(`uniform float u; float f(float x) { return sin(x); }
    void main() { gl_FragColor.y = u * u; for (int i = 0; i < 9; i++) gl_FragColor.x += u * u; }`);
  expect(code).toMatch(/float t = u \* u;.*\+= t;/s);
});
