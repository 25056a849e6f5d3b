import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { linkPair } from './support.ts';

const fragment = (source, target = 'webgl2', options = {}) =>
  compile(source, { target, stage: 'fragment', ...options });

test('a plain shader comes back as it was written', () => {
  const source = `#version 300 es
precision highp float;
precision highp int;

struct Light {
  vec3 position;
  mediump float power;
};

uniform Light lights[4];
uniform int count;
uniform mediump sampler2D image;
layout(std140) uniform Camera {
  mat4 view;
};
in vec2 uv;
layout(location = 0) out vec4 color;

float falloff(vec3 to, inout float total) {
  float range = length(to);
  total += range;
  return range > 2.0 ? 0.0 : smoothstep(0.0, 2.0, -range);
}

void main() {
  vec4 sum = view * texture(image, uv * 2.0);
  float total = 0.0;
  for (int i = 0; i < count; i++) {
    float part = falloff(lights[i].position, total);
    if (sum.xy == uv) {
      continue;
    } else if (total >= 1e+20 && (i & 1) != 0) {
      break;
    }
    sum.xyz *= max(sum.zyx, part) - (total - 0.1);
  }
  while (sum.w > 1.0) {
    sum.w /= 2.0;
  }
  do {
    total -= 1.0;
  } while (total > 0.0);
  color = sum * total;
}
`;
  expect(fragment(source).code).toBe(source);
});

test('a lookup stays outside the condition that its user is under', () => {
  const { code } = fragment(`uniform sampler2D image; varying vec2 uv;
    vec4 pick(bool first, vec4 a) { return first ? a : vec4(0); }
    void main() { gl_FragColor = vec4(0); if (uv.x > 0.5) discard; gl_FragColor.x = mix(0.0, texture2D(image, uv).x, float(uv.y > 0.0)); }`);
  expect(code).toContain('mix(0.0, texture(image, uv).x, float(uv.y > 0.0))');
  const selected = fragment(`#version 330
    uniform sampler2D image; in vec2 uv; out float color;
    void main() { color = mix(0.0, texture(image, uv).x, uv.y > 0.0); }`);
  expect(selected.code).toContain('vec4 t = texture(image, uv);\n  color = uv.y > 0.0 ? t.x : 0.0;');
});

test('a lowering never runs at the precision of a mediump operand', () => {
  const { code } = fragment(`#version 310 es
    precision mediump float; uniform mediump int n; out vec4 color;
    void main() { color = vec4(bitfieldExtract(n, 4, 4), n + 1, 0, 0); }`);
  expect(code).toContain('uniform mediump int n;');
  expect(code).toMatch(/int wide = n;.*wide << 24u.*n \+ 1/s);
});

test('only a variable that can be read before it is written is cleared', () => {
  const { code } = fragment(
    `uniform float u; void main() {
      float both, half_; vec2 lanes; lanes.x = 1.0; lanes.y = u;
      if (u > 0.0) { both = 1.0; half_ = 2.0; } else both = 3.0;
      gl_FragColor = vec4(both, half_, lanes); }`,
    'glsl330',
  );
  expect(code).toContain('void main() {\n  float both;\n  float half_ = 0.0;\n  vec2 lanes;\n');
});

test('the reflection holds the initializers and the calls, and the code neither', () => {
  const { code, reflection } = fragment(`#version 430
    uniform dvec2 scale[2][1] = {{dvec2(1)}, {dvec2(2)}}; uniform float unused; uniform bool mix;
    out vec2 color; void main() { color = mix ? vec2(scale[1][0]) : vec2(0); }`);
  expect(code).toMatch(/^uniform \w+ scale\[2\];\nuniform bool mix_1;$/m);
  expect(reflection.uniforms.slice(1)).toEqual([
    {
      name: 'scale[1][0]',
      type: 'dvec2',
      initial: [0, 0x40000000, 0, 0x40000000],
      calls: [0, 1].map((lane) => ({ name: `scale[1].items[0].items[${lane}]`, type: 'uvec2', words: 2 })),
    },
    { name: 'unused', type: 'float' },
    { name: 'mix', type: 'bool', calls: [{ name: 'mix_1', type: 'bool', words: 1 }] },
  ]);
});

test('WebGL 1 keeps a counted loop and its indices, and asks for the extensions that it uses', () => {
  const { code, warnings } = fragment(
    `#version 130
    uniform float w[5]; uniform sampler2D image;
    void main() {
      int i;
      for (i = 0; 4 > i; ++i) gl_FragData[1].x += w[i + 1] * w[i + 1];
      gl_FragDepth = dFdx(textureLod(image, gl_FragCoord.xy, 0.0).x);
    }`,
    'webgl1',
  );
  expect(warnings).toEqual([]);
  expect(code).toContain('for (int i = 0; i < 4; i++) {\n    FragData[1].x += w[i + 1] * w[i + 1];\n  }');
  expect(code.match(/(?<=#extension GL_)\w+/g).sort()).toEqual([
    'EXT_draw_buffers',
    'EXT_frag_depth',
    'EXT_shader_texture_lod',
    'OES_standard_derivatives',
  ]);
});

test('a library has its functions under their own names, at highp', () => {
  const source =
    'float half_(float x) { return x / 2.0; } float unused() { return 1.0; } vec2 f(vec2 p) { return p * half_(p.x); }';
  expect(compile(source, { target: 'webgl2', exports: ['f'] }).code).toBe(`highp float half_(highp float x) {
  return x / 2.0;
}

highp vec2 f(highp vec2 p) {
  return p * half_(p.x);
}
`);
});

test('for three.js, nothing that it declares is declared again', () => {
  const { vertex, fragment } = linkPair(
    'varying vec3 tint; float luminance(vec3 c) { return c.y; } void main() { gl_FragColor = vec4(luminance(tint + cameraPosition)); }',
    { target: 'webgl2', preset: 'three' },
    'varying vec3 tint; attribute float size; void main() { tint = color; gl_Position = projectionMatrix * vec4(position, size); }',
  );
  expect(vertex.code).not.toMatch(/#version|location|uniform|vec3 position/);
  expect(vertex.code).toContain('#ifndef USE_COLOR\nin vec3 color;\n#endif');
  expect(vertex.code).toContain('in float size;');
  expect(fragment.code).toContain('= vec4(luminance_1(tint + cameraPosition));');
});

describe('what a target cannot do is a located error', () => {
  const main = (body) => `out vec4 color; void main() { color = vec4(${body}); }`;
  const nested = 'struct A { float x; }; struct B { A x; }; struct C { B x; }; struct D { C x; }; struct E { D x; };';

  test.each([
    ['webgl2', `${nested}\nuniform E e; ${main('e.x.x.x.x.x')}`, 3, 'nests structs at most 4 deep'],
    ['webgl2', `uniform int i;\nvec4 big[5000]; ${main('big[i]')}`, 3, "'big' has 5000"],
    ['webgl2', `uniform sampler2D s;\n${main('textureOffset(s, vec2(0), ivec2(9))')}`, 3, 'from -8 to 7'],
    ['webgl2', `uniform sampler2DArrayShadow s;\n${main('textureOffset(s, vec4(0), ivec2(1))')}`, 3, 'use textureGrad'],
    [
      'essl310',
      `uniform sampler2D s; uniform ivec2 o;\n${main('textureGatherOffset(s, vec2(0), o)')}`,
      3,
      'only constant',
    ],
    ['essl310', `layout(rgba8) uniform image2D i;\n${main('imageLoad(i, ivec2(0))')}`, 2, 'readonly or writeonly'],
    [
      'essl310',
      `layout(r32ui) uniform uimage2D i;\n${main('imageAtomicAdd(i, ivec2(0), 1u)')}`,
      3,
      'no imageAtomicAdd',
    ],
    ['webgl2', `out int c; uniform int i;\nvoid main() { ${'if (i > 0) '.repeat(150)}c = 1; }`, 3, 'nested too deeply'],
    ['webgl1', `uniform int a, b;\n${main('a ^ b')}`, 3, 'no true integers'],
    ['webgl1', `flat in float f;\n${main('f')}`, 2, 'no flat varyings'],
    ['webgl1', 'out ivec4 id;\nvoid main() { id = ivec4(1); }', 2, 'only float inputs and outputs'],
  ])('%s, case %#', (target, source, line, words) => {
    const diagnostics = [expect.objectContaining({ line, message: expect.stringContaining(words) })];
    expect(() => fragment(`#version 450\n${source}`, target)).toThrow(expect.objectContaining({ diagnostics }));
  });

  test('a `loopLimit` that is no count', () => {
    expect(() => fragment('void main() {}', 'webgl1', { loopLimit: 0.5 })).toThrow('`loopLimit` cannot be 0.5');
  });

  test('an export with a reserved name', () => {
    const source = 'float round(float x) { return x; }';
    expect(() => compile(source, { target: 'webgl2', exports: ['round'] })).toThrow(
      /1:7: error: 'round' cannot be exported/,
    );
  });
});

test('a library for WebGL 1 keeps the name of gl_FragData', () => {
  const source = 'void paint() { gl_FragData[0] = vec4(0.5); }';
  expect(compile(source, { target: 'webgl1', exports: ['paint'] }).code).toContain('gl_FragData[0] = vec4(0.5);');
});
