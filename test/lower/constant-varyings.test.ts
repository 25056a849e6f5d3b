// Flat varyings of every shape, on the targets that have none.

import { describe, expect, test } from 'vitest';
import { runShaderTest } from '../../src/execute/index.ts';

/** `declaration` has `@` for the direction. */
const program = (declaration, writes, condition) => `[require]
GLSL >= 1.50
[vertex shader]
#version 150
in vec4 piglit_vertex; uniform int level;
${declaration.replaceAll('@', 'out')}
void main() { gl_Position = piglit_vertex; ${writes} }
[fragment shader]
#version 150
${declaration.replaceAll('@', 'in')}
void main() { gl_FragColor = vec4(0, ${condition}, 0, 1); }
[test]
uniform int level 7
draw rect -1 -1 2 2
probe all rgb 0 1 0
`;

const TAG = 'struct Tag { int level; float weight; uvec2 pair; };';
const BLOCK = '@ Both { flat int n; vec2 at; }';

describe.each(['webgl1', 'arb', 'r300', 'r500'])('on %s', (target) => {
  test.each([
    [
      `${TAG} flat @ Tag tag;`,
      'tag = Tag(-level, 0.5, uvec2(3));',
      'tag.level == -7 && tag.pair.y == 3u && tag.weight > 0.4',
    ],
    ['flat @ int list[2];', 'list[0] = level; list[1] = 2;', 'list[0] - list[1] == 5'],
    ['struct A { int n[2]; }; flat @ A all[2];', 'all[1].n[0] = level;', 'all[1].n[0] == 7'],
    ['flat @ mat2 turn;', 'turn = mat2(level);', 'abs(turn[1][1] - 7.0) < 0.01'],
    [`${BLOCK} both;`, 'both.n = level; both.at = piglit_vertex.xy;', 'both.n == 7 && both.at.x < 1.0'],
    [`${BLOCK};`, 'n = level; at = piglit_vertex.xy;', 'n == 7 && at.x < 1.0'],
  ])('%s is interpolated if no attribute decides it', (...parts) => {
    expect(runShaderTest(program(...parts), { target })).toMatchObject({ outcome: 'pass' });
  });

  test.each([
    [`${TAG} flat @ Tag tag;`, 'tag.level = level; tag.weight = piglit_vertex.x;', 'tag.weight > 0.0'],
    ['flat @ int list[2];', 'list[int(piglit_vertex.x > 0.0)] = level;', 'list[0] == 7'],
    [`${BLOCK} both;`, 'both.at = piglit_vertex.xy; both.n = int(both.at.x);', 'both.n == 1'],
    [`${BLOCK} both;`, 'if (piglit_vertex.x > 0.0) both.n = level;', 'both.n == 7'],
  ])('%s is refused after %s', (...parts) => {
    expect(runShaderTest(program(...parts), { target })).toMatchObject({
      outcome: 'refused',
      message: expect.stringContaining('no flat varyings'),
    });
  });
});
