// Names and file names that mean something to JavaScript, to a comment or to a string stay plain text.

import { describe, expect, test } from 'vitest';
import { check, compile } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { decodeBuffer, encodeBuffer, encodeUniforms, encodeVertices, threeUniforms } from '../../src/runtime/index.ts';
import { TARGETS } from './mutate.ts';

const NAMES = ['__proto__', 'constructor', 'toString', 'hasOwnProperty'];
const LONG_NAME = 'n'.repeat(17_000);

/** Each name in turn is a uniform, a field, a varying and a function. */
const everywhere = ([uniform, field, varying, procedure]) => `[require]
SIZE 1 1
[vertex shader]
varying float ${varying};
void main() { ${varying} = 0.25; gl_Position = gl_Vertex; }
[fragment shader]
struct Pair { float ${field}; float other; };
uniform Pair pair;
uniform float ${uniform};
varying float ${varying};
float ${procedure}(float x) { return x * 0.5; }
void main() { gl_FragColor = vec4(${uniform}, pair.${field}, ${varying}, ${procedure}(${uniform})); }
[test]
uniform float ${uniform} 1
uniform float pair.${field} 0.75
draw rect -1 -1 2 2
probe all rgba 1 0.75 0.25 0.5`;

describe.each(TARGETS)('%s', (target) => {
  test.each(NAMES)('takes %s as any other name', (name) => {
    const turned = [...NAMES.slice(NAMES.indexOf(name)), ...NAMES];
    expect(runShaderTest(everywhere(turned), { target })).toEqual({ outcome: 'pass' });
  });

  test('tells apart long names that differ only at the end, and shortens them', () => {
    const names = [...'abcd'].map((letter) => LONG_NAME + letter);
    expect(runShaderTest(everywhere(names), { target })).toEqual({ outcome: 'pass' });
    const source = `attribute vec4 ${names[0]}; uniform vec4 ${names[1]}; varying vec4 ${names[2]};
      void main() { vec4 ${names[3]} = ${names[0]}; gl_Position = ${names[2]} = ${names[3]} * ${names[1]}; }`;
    expect(compile(source, { target, stage: 'vertex' }).code).not.toMatch(/\w{256}/);
  });

  test('keeps a file name out of the code', () => {
    const source = 'void main() { gl_FragColor = vec4(1.0); }';
    const codeOf = (fileName) => compile(source, { target, fileName, sourceMap: true }).code;
    expect(codeOf('*/ "a\'\n#error `b`\\.frag')).toBe(codeOf('plain.frag'));
  });
});

describe.each(NAMES)('%s', (name) => {
  const source = `#version 330
    in float ${name}; uniform Block { float ${name}; } block;
    void main() { gl_Position = vec4(${name} + block.${name}); }`;

  test('is a macro only once it is defined', () => {
    const text = `#ifdef ${name}\n#error ${name} is set\n#endif`;
    expect(check(text)).toEqual([]);
    expect(check(text, { defines: { [name]: '1' } })).toContainEqual(expect.objectContaining({ line: 2 }));
  });

  test('is a key like any other to the host helpers', () => {
    const uniform = compile(`uniform float ${name}; void main() { gl_FragColor = vec4(${name}); }`, {
      target: 'webgl2',
      stage: 'fragment',
    }).reflection;
    expect([...encodeUniforms(uniform, {}).calls[0].data]).toEqual([0]);
    expect([...encodeUniforms(uniform, { [name]: 2 }).calls[0].data]).toEqual([2]);
    expect(Object.values(threeUniforms(uniform, { [name]: 2 }))).toEqual([{ value: 2 }]);

    const { reflection } = compile(source, { target: 'webgl2', stage: 'vertex' });
    expect(() => encodeUniforms(reflection, { [name]: 2 })).toThrow(name);
    expect([...new Float32Array(encodeVertices(reflection, { [name]: [3, 4] }).bytes)]).toEqual([3, 4]);
  });

  test('survives a trip through a storage buffer', () => {
    const text = `#version 430\nlayout(local_size_x = 1) in; buffer Data { int ${name}; }; void main() { ${name}++; }`;
    const { reflection } = compile(text, { target: 'webgpu', stage: 'compute' });
    const bytes = encodeBuffer(reflection, 'Data', { [name]: 7 });
    expect(Object.entries(decodeBuffer(reflection, 'Data', bytes))).toEqual([[name, 7]]);
  });
});
