// Names that the compiler makes up must not join two things that the source keeps apart.

import { expect, test } from 'vitest';
import { link } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';

const build = (stages, target) =>
  link(
    Object.entries(stages).map(([stage, text]) => ({ stage, source: `#version 450\n${text}` })),
    { target },
  );

const messagesOf = ({ warnings }) => warnings.map(({ message }) => message);

test('samplers whose names flatten alike get a size uniform each, in whichever stage they are', () => {
  const program = build(
    {
      vertex: `struct Holder { sampler2DRect b; }; uniform Holder a;
        void main() { gl_Position = texture(a.b, vec2(1)); }`,
      fragment: `uniform sampler2DRect a_b, maps[1]; out vec4 color;
        void main() { color = texture(a_b, vec2(1)) + texture(maps[0], vec2(1)); }`,
    },
    'webgl1',
  );
  expect(messagesOf(program).map((message) => message.match(/(?<=')[\w.[\]]+(?=')/g))).toEqual([
    ['a_b_size_2', 'a.b'],
    ['a_b_size', 'a_b'],
    ['maps_0_size', 'maps[0]'],
  ]);
});

test('the executor gives each of those samplers its own size', () => {
  const text = `[require]
GLSL >= 1.40
[vertex shader passthrough]
[fragment shader]
struct Holder { sampler2DRect b; };
uniform Holder a;
uniform sampler2DRect a_b;
out vec4 color;
void main() { color = texture(a.b, vec2(3, 1)) + texture(a_b, vec2(3, 1)); }
[test]
texture rgbw 0 (4, 4)
texture rgbw 1 (16, 16)
uniform int a.b 0
uniform int a_b 1
draw rect -1 -1 2 2
probe all rgb 1 1 0`;
  expect(runShaderTest(text, { target: 'webgl1' })).toEqual({ outcome: 'pass' });
});

test("a block's member with the name of an added uniform is warned of", () => {
  const fragment = `uniform Block { float targetHeight_; }; out vec4 color;
    void main() { color = gl_FragCoord + targetHeight_; }`;
  expect(messagesOf(build({ fragment }, 'webgpu'))).toContainEqual(expect.stringContaining('rename yours'));
});

test.each([
  ['', 1],
  ['gl_ClipDistance[0] = 1.0;', 1],
  ['gl_ClipDistance[0] = -1.0;', 0],
])("a varying called clipDistance_ is the user's own, beside '%s'", (clipping, green) => {
  const text = `[require]
GLSL >= 1.30
[vertex shader]
in vec4 piglit_vertex;
out vec2 clipDistance_;
void main() { gl_Position = piglit_vertex; clipDistance_ = vec2(-1); ${clipping} }
[fragment shader]
in vec2 clipDistance_;
void main() { gl_FragColor = vec4(0, -clipDistance_.x, 0, 1); }
[test]
draw rect -1 -1 2 2
probe all rgb 0 ${green} 0`;
  expect(runShaderTest(text, { target: 'webgl2' })).toEqual({ outcome: 'pass' });
});

test('varyings whose names flatten alike are warned of where stages compiled apart meet by name', () => {
  const vertex = `struct Holder { float b; }; out Holder a; out float a_b;
    void main() { a.b = 1.0; a_b = 2.0; gl_Position = vec4(1); }`;
  const fragment = 'in float a_b; out vec4 color; void main() { color = vec4(a_b); }';
  expect(messagesOf(build({ vertex }, 'webgl2'))).toEqual([expect.stringContaining("'a.b' and 'a_b'")]);
  expect(messagesOf(build({ vertex }, 'webgpu'))).toEqual([]);
  expect(messagesOf(build({ vertex, fragment }, 'webgl2'))).toEqual([]);
});
