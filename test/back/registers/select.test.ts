// GLSL on register machines: where things lie, what they cost, and what is refused.

import { describe, expect, test } from 'vitest';
import { layOutRegisters } from '../../../src/back/registers/select/layout.ts';
import { linkSources } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { check, compile, link } from '../../../src/compiler/index.ts';
import { render, runShaderTest } from '../../../src/execute/index.ts';
import { encodeUniforms } from '../../../src/runtime/encode-uniforms.ts';

const TARGETS = ['tgsi', 'arb', 'r300', 'r500'];

const fragment = (body, globals = '', version = 120) =>
  `#version ${version}\nuniform vec4 u, v; uniform int n; ${globals}\nvoid main() {\n${body}\n}`;

const build = (source, target, stage = 'fragment') => compile(source, { target, stage });
const opcodes = ({ code }) => [...code.matchAll(/^ *\d+: +(\w+)/gm)].map((match) => match[1]).slice(0, -1);
const pixel = (source, target, uniforms) => [...render(source, { width: 1, height: 1, target, uniforms }).data];

const program = (vertex, fragment, target) =>
  link(
    [
      { source: vertex, stage: 'vertex' },
      { source: fragment, stage: 'fragment' },
    ],
    { target },
  );

function refusal(source, target, stage = 'fragment') {
  try {
    build(source, target, stage);
  } catch (error) {
    expect(check(source, { stage })).toEqual([]);
    const { line, message } = error.diagnostics.find(({ severity }) => severity === 'error');
    return `${line}: ${message}`;
  }
  return 'accepted';
}

describe('layout', () => {
  test.each([
    ['vec3 a; float b;', [0, 3], 4],
    ['float a; vec2 b;', [0, 4], 8],
    ['float a; mat3 b;', [0, 4], 16],
    ['float a[4]; float b;', [0, 16], 20],
    ['mat2x3 a; mat4x2 b;', [0, 8], 24],
  ])('struct { %s } has its members at %j and takes %i floats', (members, offsets, size) => {
    const source = fragment('gl_FragColor = u;', `struct S { ${members} }; uniform S s;`);
    const { type } = linkSources(everything, [{ source, stage: 'fragment' }], {})[0].variables.find(
      ({ name }) => name === 's',
    );
    const layout = layOutRegisters(type);
    expect([layout.members.map(({ offset }) => offset / 4), layout.size / 4]).toEqual([offsets, size]);
  });

  test('packs what is used, and lists what is not', () => {
    const source = fragment('gl_FragColor = vec4(tint * gain, n);', 'uniform vec3 tint; uniform float gain;');
    const { reflection } = build(source, 'arb');
    const { buffers } = encodeUniforms(reflection, { tint: [1, 2, 3], gain: 4, n: -5, u: [9, 9, 9, 9] });
    expect([...new Float32Array(buffers[0].bytes)]).toEqual([1, 2, 3, -5, 4, 0, 0, 0]);
  });

  test('puts the built-ins in their slots', () => {
    const { vertex, fragment, reflection } = program(
      `attribute vec4 extra; varying vec4 own;
      void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_TexCoord[2] = gl_MultiTexCoord1; own = extra; }`,
      'varying vec4 own; void main() { gl_FragData[1] = gl_Color * gl_TexCoord[2] + own; gl_FragDepth = own.x; }',
      'r500',
    );
    const locations = Object.fromEntries(reflection.attributes.map(({ name, location }) => [name, location]));
    expect(locations).toEqual({ gl_Vertex: 0, gl_Color: 3, gl_MultiTexCoord1: 9, extra: 16 });
    for (const line of ['OUT[0], POSITION', 'OUT[1], COLOR', 'OUT[6], TEXCOORD[2]', 'OUT[16], GENERIC[0]']) {
      expect(vertex.code).toContain(`DCL ${line}`);
    }
    for (const line of [
      'IN[1], COLOR',
      'IN[6], TEXCOORD[2]',
      'IN[12], GENERIC[0]',
      'OUT[2], POSITION',
      'OUT[4], COLOR[1]',
    ]) {
      expect(fragment.code).toContain(`DCL ${line}`);
    }
  });

  test('gives each sampler a unit of its own, and keeps the shadow in its target', () => {
    const globals = 'uniform sampler2D idle, color; uniform sampler2DShadow depth;';
    const { code, reflection } = build(
      fragment('gl_FragColor = texture2D(color, u.xy) * shadow2D(depth, v.xyz);', globals),
      'arb',
    );
    expect(reflection.samplers.slice(1).map(({ unit, emittedName }) => [unit, emittedName])).toEqual([
      [0, 'texture[0]'],
      [1, 'texture[1]'],
    ]);
    expect(code).toContain('texture[1], SHADOW2D');
  });
});

describe('linked stages', () => {
  test('the vertex stage computes only the lanes that are read', () => {
    const { vertex } = program(
      'varying vec4 used, idle; void main() { gl_Position = gl_Vertex; used = sin(gl_Vertex); idle = cos(gl_Vertex); }',
      'varying vec4 used, idle; void main() { gl_FragColor = used.yyyy; }',
      'tgsi',
    );
    expect(opcodes(vertex).sort()).toEqual(['MOV', 'SIN']);
  });

  test.each(TARGETS)('varyings that would not fit are packed on %s', (target) => {
    const shared = 'varying vec3 wide[7]; varying float thin[6];';
    const text = `[vertex shader]
      ${shared}
      void main() {
        gl_Position = gl_Vertex;
        for (int i = 0; i < 7; i++) wide[i] = vec3(i, i + 1, 1);
        for (int i = 0; i < 6; i++) thin[i] = float(i);
      }
      [fragment shader]
      ${shared}
      void main() {
        vec4 sum = vec4(0.0);
        for (int i = 0; i < 7; i++) sum.xyz += wide[i];
        for (int i = 0; i < 6; i++) sum.w += thin[i] * float(i);
        gl_FragColor = sum / 100.0;
      }
      [test]
      draw rect -1 -1 2 2
      probe rgba 1 1 0.21 0.28 0.07 0.55`.replace(/^ +/gm, '');
    expect(runShaderTest(text, { target })).toEqual({ outcome: 'pass' });
  });
});

describe('selection on tgsi', () => {
  test.each([
    ['gl_FragColor = clamp(-abs(u.wzyx) * v + u, 0.0, 1.0);', ['MAD_SAT']],
    ['gl_FragColor = u * 2.0 * 3.0 + v * 0.0;', ['MUL']],
    ['gl_FragColor = u.x < 0.0 ? u : v;', ['CMP']],
    ['gl_FragColor = vec4(lessThan(u, v));', ['SLT']],
    ['gl_FragColor = m * vec4(u.xyz, 1.0);', ['MAD', 'MAD', 'MAD']],
    ['gl_FragColor = m * m * u;', ['MUL', 'MAD', 'MAD', 'MAD', 'MUL', 'MAD', 'MAD', 'MAD']],
    ['gl_FragColor = table[n + 1];', ['UARL', 'MOV']],
    ['if (any(lessThan(u, vec4(0.0)))) discard; gl_FragColor = v;', ['KILL_IF', 'MOV']],
  ])('%s is %j', (body, expected) => {
    expect(opcodes(build(fragment(body, 'uniform mat4 m; uniform vec4 table[8];'), 'tgsi'))).toEqual(expected);
  });

  test('precise arithmetic is neither fused nor reordered', () => {
    const source = fragment('color = u * 2.0 * 3.0 + v;', 'precise out vec4 color;', 400);
    expect(opcodes(build(source, 'tgsi')).map((opcode) => opcode.slice(0, 3))).toEqual(['MUL', 'MUL', 'ADD']);
  });
});

describe.each(TARGETS)('on %s', (target) => {
  test.each([
    ['if (u.x != 0.0) { color.r = 0.0; discard; }', 0, 255],
    ['if (u.x != 0.0) color.r = 0.0; discard;', 0, 0],
    ['if (u.x != 0.0) color.r = 0.0; else discard;', 0, 0],
    ['if (u.x != 0.0) color.r = 0.0; else discard;', 1, 255],
    ['bool c = u.x != 0.0; if (c) { c = false; discard; }', 1, 0],
    ['if (u.x > 0.0) { gl_FragColor = color; return; } if (u.y == 0.0) discard;', 1, 255],
  ])('%s with u.x = %i leaves alpha %i', (body, x, alpha) => {
    const source = fragment(`vec4 color = vec4(1.0); ${body} gl_FragColor = color;`);
    expect(pixel(source, target, { u: [x, 0, 0, 0] })[3]).toBe(alpha);
  });

  test('integers divide exactly', () => {
    const source = fragment(
      'gl_FragColor = vec4(x / y + 100, x % y + 100, -x / y + 100, 255) / 255.0;',
      'uniform int x, y;',
      130,
    );
    for (const [x, y] of [41, 47, 55, 61].flatMap((y) => [y, 3 * y, 2 * y - 1].map((x) => [x, y]))) {
      const quotient = Math.trunc(x / y);
      expect(pixel(source, target, { x, y })).toEqual([100 + quotient, 100 + (x % y), 100 - quotient, 255]);
    }
  });

  test('an infinity in the arm that is not taken does no harm', () => {
    const text = `[vertex shader]
      uniform float zero;
      void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(zero != 0.0 ? 1.0 / zero : 0.25); }
      [fragment shader]
      void main() { gl_FragColor = gl_Color; }
      [test]
      draw rect -1 -1 2 2
      probe rgba 1 1 0.25 0.25 0.25 0.25`.replace(/^ +/gm, '');
    expect(runShaderTest(text, { target })).toEqual({ outcome: 'pass' });
  });

  test('outputs that an unrolled loop indexes under a condition', () => {
    const source = fragment('gl_FragData[0] = u; for (int i = 0; i < 2; i++) if (i == n) gl_FragData[i] = v;');
    const uniforms = { u: [0, 0, 0, 0], v: [1, 1, 1, 1] };
    expect([0, 1].map((n) => pixel(source, target, { ...uniforms, n })[0])).toEqual([255, 0]);
  });
});

describe('what a machine lacks', () => {
  const looping = (bound) =>
    fragment(`float sum = 0.0;\nfor (int i = 0; i < ${bound}; i++) sum += u.x;\ngl_FragColor = vec4(sum);`);

  test('a loop with a run-time bound', () => {
    expect(refusal(looping('n'), 'r300')).toBe(
      "5: r300 has no loops, and this one cannot be unrolled: 'n' is not known until the shader runs; count up to a constant, and break on reaching 'n'",
    );
  });

  test('a loop that is too long to unroll', () => {
    expect(refusal(looping('1000000'), 'arb')).toMatch(/^5: arb has no loops.*does not end within 20000 operations/);
  }, 30_000);

  test('a loop on r500 goes past 255 turns, and warns only if its end is not known', () => {
    for (const n of [253, 254, 255, 508, 600]) {
      expect(pixel(looping('n'), 'r500', { n, u: [1 / 1024, 0, 0, 0] })[0]).toBe(Math.round((n / 1024) * 255));
    }
    expect(['n', '200'].map((bound) => build(looping(bound), 'r500').warnings.length)).toEqual([1, 0]);
  });

  test('an inner loop on r500 that starts short and grows', () => {
    const loops = 'for (int i = 0; i < 400; i += 21) { sum = 0.0; for (int j = 0; j < i; j++) sum += u.x; }';
    const source = fragment(`float sum; ${loops} gl_FragColor = vec4(sum);`);
    expect(pixel(source, 'r500', { u: [1 / 512, 0, 0, 0] })[0]).toBe(Math.round((399 / 512) * 255));
  });

  test.each([
    ['gl_FragColor = dFdx(u * gl_FragCoord);', 'r300', /^4: r300 cannot compute dFdx/],
    ['gl_FragColor = vec4(n ^ int(u.x));', 'r500', /^4: r500 cannot compute '\^' of int and int.*no true integers/],
    ['gl_FragColor = vec4(n + 16777217);', 'r500', /^4: r500 keeps integers in floats/],
    ['uint carry; uaddCarry(uint(u.x), 1u, carry); gl_FragColor = vec4(carry);', 'r500', /^4: .*do not wrap/],
    ['gl_FragColor = vec4(gl_FrontFacing);', 'arb', /arb has no register for gl_FrontFacing/],
  ])('%s on %s', (body, target, message) => {
    expect(refusal(fragment(body, '', '400 compatibility'), target)).toMatch(message);
  });

  test('a texture in the vertex stage', () => {
    const source = 'uniform sampler2D map;\nvoid main() { gl_Position = texture2DLod(map, gl_Vertex.xy, 0.0); }';
    expect(refusal(source, 'r500', 'vertex')).toMatch(/^2: r500 has no textures in a vertex shader/);
  });

  test('an integer uniform that a float cannot hold', () => {
    const { reflection } = build(fragment('gl_FragColor = vec4(n);'), 'r300');
    expect(() => encodeUniforms(reflection, { n: 16777217 })).toThrow(/keeps 'n' in a float/);
  });
});
