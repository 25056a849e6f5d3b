import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';

function draw({ vertex, fragment, commands, version = '1.20' }, options) {
  const text = `[require]\nGLSL >= ${version}\nSIZE 8 8\n${vertex ? `[vertex shader]\n${vertex}` : '[vertex shader passthrough]'}\n[fragment shader]\n${fragment}\n[test]\n${commands}`;
  expect(runShaderTest(text, options)).toEqual({ outcome: 'pass' });
}

describe.each(['webgl2', 'webgl1', 'webgpu', 'tgsi', 'r300', 'r500'])('on %s', (target) => {
  test('two-sided colour reads the back colour on a back face', () => {
    const shaders = {
      vertex:
        'void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(1, 0, 0, 1); gl_BackColor = vec4(0, 0, 1, 1); }',
      fragment: 'void main() { gl_FragColor = gl_Color; }',
    };
    const commands = (back) =>
      `draw rect -1 -1 2 2\nprobe all rgba 1 0 0 1\ndraw rect 1 -1 -2 2\nprobe all rgba ${back}`;
    draw({ ...shaders, commands: commands('0 0 1 1') }, { target, twoSidedColor: true });
    draw({ ...shaders, commands: commands('1 0 0 1') }, { target });
  });

  test('forced alpha is 1 also if alpha is never written, and after an early return', () => {
    const fragment =
      'uniform bool early; void main() { gl_FragColor.rgb = vec3(0.5); if (early) return; gl_FragColor = vec4(0.25); }';
    const commands =
      'draw rect -1 -1 2 2\nprobe all rgba 0.25 0.25 0.25 1\nuniform int early 1\ndraw rect -1 -1 2 2\nprobe all rgba 0.5 0.5 0.5 1';
    draw({ fragment, commands }, { target, forceAlphaOne: true });
  });

  test('a projected shadow lookup divides its reference', () => {
    const fragment =
      'uniform sampler2DShadow depths; uniform vec4 at; void main() { gl_FragColor = shadow2DProj(depths, at); }';
    const commands = `texture shadow2D 0 (5, 5)\nuniform vec4 at 1 1 0.8 2\ndraw rect -1 -1 2 2\nprobe all rgba 0 0 0 1
uniform vec4 at 1 1 1.2 2\ndraw rect -1 -1 2 2\nprobe all rgba 1 1 1 1`;
    draw({ fragment, commands }, { target, lower: ['TXP'], shadowCompare: 'greater' });
  });

  test('a projected rectangle lookup counts in texels', () => {
    const fragment = `#extension GL_ARB_texture_rectangle : enable
      uniform sampler2DRect image; uniform vec3 at;
      vec4 read(sampler2DRect from) { return texture2DRectProj(from, at); }
      void main() { gl_FragColor = read(image); }`;
    draw(
      {
        fragment,
        commands: 'texture rgbw 0 (8, 8)\nuniform vec3 at 12 4 2\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1',
      },
      { target, lower: ['TXP:RECT'] },
    );
  });
});

describe('coordinate clamping', () => {
  const code = (body, clampCoords) =>
    compile(
      `#version 420\nlayout(binding = 1) uniform sampler2D flat1; layout(binding = 2) uniform sampler2DArrayShadow layers;
      layout(binding = 3) uniform samplerCube cube; in vec4 at; out vec4 color;
      vec4 read(sampler2D from) { return textureProj(from, at); }
      void main() { color = vec4(${body}); }`,
      { stage: 'fragment', target: 'webgl2', clampCoords },
    ).code;

  test('follows the division, on the chosen unit and coordinate, through a parameter', () => {
    expect(code('read(flat1)', { s: [1] })).toMatch(/texture\(flat1, vec2\(clamp\(.*\)\.x, \w+\.y\)\)/);
    expect(code('read(flat1)', { s: [0] })).not.toContain('clamp');
  });

  test('leaves a cube, a layer and a shadow reference alone', () => {
    const all = { s: [2, 3], t: [2, 3], r: [2, 3] };
    expect(code('texture(cube, at.xyz)', all)).not.toContain('clamp');
    expect(code('texture(layers, at)', all)).toMatch(/clamp\(at\.xyz, 0\.0, 1\.0\)\.xy, at\.z\), at\.w\)/);
  });
});

describe.each([undefined, 'webgl2'])('what WebGL lacks (%s)', (target) => {
  test('clip distances', () => {
    const vertex = 'void main() { gl_Position = gl_Vertex; gl_ClipDistance[1] = gl_Vertex.x; }';
    const commands = 'draw rect -1 -1 2 2\nprobe rgba 1 4 0 0 0 0\nprobe rgba 6 4 1 1 1 1';
    draw({ version: '1.30', vertex, fragment: 'void main() { gl_FragColor = vec4(1); }', commands }, { target });
  });

  test('an upper left origin', () => {
    const fragment =
      'layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord; void main() { gl_FragColor = vec4(gl_FragCoord.xy / 8.0, 0, 1); }';
    draw({ version: '1.50', fragment, commands: 'draw rect -1 -1 2 2\nprobe rgba 2 1 0.25 0.75 0 1' }, { target });
  });

  test('gathering, and 1D textures', () => {
    const fragment = `uniform sampler2D image; uniform sampler1DShadow line; uniform float at;
      void main() { gl_FragColor = textureGather(image, vec2(at), 1) * texture(line, vec3(at, 0, 0.75)); }`;
    const commands =
      'texture rgbw 0 (4, 4)\ntexture shadow1D 1 (5)\nuniform int line 1\nuniform float at 0.5\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 1 0';
    draw({ version: '4.00', fragment, commands }, { target });
  });
});

test('a missing feature is a located error, unless its use is dead', () => {
  const source = (use) => `#version 430\nbuffer Data { float x; };\nout float color;\nvoid main() {\n  ${use} = x;\n}`;
  expect(() => compile(source('color'), { stage: 'fragment', target: 'webgl2' })).toThrow(
    /5:\d+: error: webgl2 has no storage buffers/,
  );
  expect(compile(source('float unread'), { stage: 'fragment', target: 'webgl2' }).code).not.toContain('buffer');
});

test.each(['webgl2', 'webgpu'])("%s says that it cannot honour 'precise'", (target) => {
  const source =
    '#version 400\nin vec2 v; out float color;\nvoid main() { precise float x = v.x + v.y; color = x - v.x; }';
  const { warnings } = compile(source, { stage: 'fragment', target });
  expect(warnings).toMatchObject([{ line: 3, column: 15, message: expect.stringContaining("no 'precise'") }]);
});
