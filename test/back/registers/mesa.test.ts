// GLSL compiled to ARB assembly draws on Mesa what the source draws in the executor.

import { describe, expect, test } from 'vitest';
import { runShaderTest } from '../../../src/execute/index.ts';
import { encodeUniforms } from '../../../src/runtime/index.ts';
import { findProgram } from '../../support/programs.ts';
import { linkPair, runOnFiles } from '../glsl/support.ts';

const runner = findProgram('shader_runner');

const PLAIN = 'varying vec2 at; void main() { gl_Position = gl_Vertex; at = gl_Vertex.xy * 0.5 + 0.5; }';

/** Each is probed at three quarters of the width and a quarter of the height, where the texture is green. */
const CASES = {
  'arithmetic, and literals that no short decimal gives': {
    fragment: `uniform vec3 tint; uniform float power;
      void main() { gl_FragColor = vec4(pow(tint.x, power), normalize(tint).y, 1.0 / 3.0, abs(-tint.z) * 1e-8 * 5e7); }`,
    uniforms: { tint: ['vec3', 0.5, 0.5, 1], power: ['float', 2] },
    color: [0.25, 0.408, 0.333, 0.5],
  },
  'constants and signs in a swizzle': {
    fragment: 'uniform vec2 u; void main() { gl_FragColor = vec4(-u.y, 1.0, u.x, 0.0); }',
    uniforms: { u: ['vec2', 0.25, -0.75] },
    color: [0.75, 1, 0.25, 0],
  },
  'a dependent texture read, and a discard that is not taken': {
    fragment: `uniform sampler2D image; varying vec2 at;
      void main() {
        vec4 first = texture2D(image, at);
        if (first.g < 0.5) discard;
        gl_FragColor = 0.25 * first + 0.5 * texture2DProj(image, vec3(first.rg + 0.5, 2.0));
      }`,
    color: [0, 0.25, 0.5, 0.75],
  },
  'a loop with a break, and a branch': {
    fragment: `uniform int count; varying vec2 at;
      void main() {
        float sum = 0.0;
        for (int i = 0; i < 6; i++) { if (i == count) break; sum += 0.125; }
        gl_FragData[0] = at.x > 0.5 ? vec4(sum, sin(sum), 0.0, 1.0) : vec4(1.0);
      }`,
    uniforms: { count: ['int', 4] },
    color: [0.5, 0.479, 0, 1],
  },
  'an indexed array and a matrix in the vertex stage': {
    vertex: `uniform vec4 table[3]; uniform int which; uniform mat2 turn;
      void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(turn * table[which].xy, table[which - 1].zw); }`,
    fragment: 'void main() { gl_FragColor = gl_Color; }',
    uniforms: {
      'table[1]': ['vec4', 0, 0, 0.25, 1],
      'table[2]': ['vec4', 0.5, 0.75, 0, 0],
      which: ['int', 2],
      turn: ['mat2', 0, 1, 1, 0],
    },
    color: [0.75, 0.5, 0.25, 1],
  },
};

const drawing = (color) =>
  `texture rgbw 0 (8, 8)\ndraw rect -1 -1 2 2\nrelative probe rgba (0.75, 0.25) (${color.join(', ')})\n`;

describe.each(Object.entries(CASES))('%s', (_, { vertex = PLAIN, fragment, uniforms = {}, color }) => {
  const entries = Object.entries(uniforms);

  test.each([undefined, 'arb', 'tgsi', 'r300', 'r500'])('in the executor, on target %s', (target) => {
    const settings = entries.map(([name, [type, ...values]]) => `uniform ${type} ${name} ${values.join(' ')}\n`);
    const text = `[require]\nGLSL >= 1.10\n[vertex shader]\n${vertex}\n[fragment shader]\n${fragment}\n[test]\n`;
    expect(runShaderTest(text + settings.join('') + drawing(color), { target })).toMatchObject({ outcome: 'pass' });
  });

  test.skipIf(!runner)('as ARB assembly on Mesa', () => {
    const program = linkPair(fragment, { target: 'arb' }, vertex);
    const values = Object.fromEntries(entries.map(([name, [, ...lanes]]) => [name, lanes]));
    const parameters = encodeUniforms(program.reflection, values).buffers.flatMap(({ name, bytes }) =>
      Array.from({ length: bytes.byteLength / 16 }, (_, index) => {
        const lanes = new Float32Array(bytes, 16 * index, 4);
        return `parameter local_${name[0]}p ${index} (${lanes.join(', ')})\n`;
      }),
    );
    const text = `[require]\nGL >= 1.3\nARB_vertex_program\nARB_fragment_program
[vertex program]\n${program.vertex.code}\n[fragment program]\n${program.fragment.code}
[test]\n${parameters.join('')}${drawing(color)}`;
    const { output } = runOnFiles(runner, { 'a.shader_test': text }, ['-auto', '-fbo'], {
      PIGLIT_PLATFORM: 'surfaceless_egl',
    });
    expect(output, text).toContain('"result": "pass"');
  });
});
