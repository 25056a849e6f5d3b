// What ARB programs mean, which ones the specifications forbid, and the names under which a host meets their bindings.

import { describe, expect, test } from 'vitest';
import { linkSources } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { check, compile, link } from '../../../src/compiler/index.ts';
import { runStage } from '../../../src/execute/run.ts';
import { runOnce } from '../../support/assembly.ts';

const vp = (body) => `!!ARBvp1.0\n${body}\nEND\n`;
const fp = (body) => `!!ARBfp1.0\n${body}\nEND\n`;
const locals = (...vectors) => Object.fromEntries(vectors.map((lanes, index) => [`program.local[${index}]`, lanes]));
const MATRIX = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const VECTOR = [1, 2, 3, 4];

describe.each([undefined, 'arb', 'r300', 'webgl1'])('with the target %s', (target) => {
  const position = (body, uniforms) => runOnce(vp(body), uniforms, { target });

  test.each([
    ['MOV result.position, 2;', [2, 2, 2, 2]],
    ['MOV result.position, {2, -.5e1};', [2, -5, 0, 1]],
    ['MOV result.position, -{1, 2, 3}.wzyx;', [-1, -3, -2, -1]],
    ['SWZ result.position, program.local[0], -w, 0, -1, +y;', [-8, 0, -1, 2]],
    ['RSQ result.position, program.local[0].z;', [0.5, 0.5, 0.5, 0.5]],
    ['PARAM p = program.local[0]; ALIAS q = p; OUTPUT o = result.position; SUB o, q, 1;', [0, 1, -5, 7]],
    ['TEMP __proto__, $a; MOV __proto__, 3; MOV $a, __proto__; MOV result.position, $a;', [3, 3, 3, 3]],
  ])('%s', (body, expected) => {
    expect(position(body, locals([1, 2, -4, 8])).map((lane) => lane + 0)).toEqual(expected);
  });

  test.each([
    ['program.local[1..3]', 1.5, [2, 2, 2, 2]],
    ['program.local[3], {9}, program.local[1]', 1.5, [9, 0, 0, 1]],
    ['program.local[3], {9}, program.local[1]', 2, [1, 1, 1, 1]],
    ['5, 6, 7', 0.9, [5, 5, 5, 5]],
  ])('ARL indexes { %s } by %d', (elements, index, expected) => {
    const body = `PARAM a[3] = { ${elements} }; ADDRESS i; TEMP t;
      ADD t, program.local[0], 2; ARL i.x, t.x; MOV result.position, a[i.x - 2];`;
    const uniforms = locals([index, 0, 0, 0], [1, 1, 1, 1], [2, 2, 2, 2], [3, 3, 3, 3]);
    expect(position(body, uniforms)).toEqual(expected);
  });

  test('a long table of literals fits', () => {
    const elements = Array.from({ length: 200 }, (_, index) => `{${index}, 1, 2, 3}`);
    const body = `PARAM a[] = { ${elements} }; ADDRESS i; ARL i.x, program.local[0].x; MOV result.position, a[i.x];`;
    expect(position(body, locals([177, 0, 0, 0]))).toEqual([177, 1, 2, 3]);
  });
});

describe('state', () => {
  test.each([
    ['state.matrix.mvp.row[1]', { gl_ModelViewProjectionMatrix: MATRIX }, [2, 6, 10, 14]],
    ['state.matrix.modelview[0].invtrans.row[3]', { gl_ModelViewMatrixInverseTranspose: MATRIX }, [4, 8, 12, 16]],
    ['state.matrix.texture[2].inverse.row[0]', { 'gl_TextureMatrixInverse[2]': MATRIX }, [1, 5, 9, 13]],
    ['state.matrix.program[3].row[2]', { 'state.matrix.program[3].row[2]': VECTOR }, VECTOR],
    ['state.material.back.shininess', { 'gl_BackMaterial.shininess': 7 }, [7, 0, 0, 1]],
    ['state.material.emission.wzyx', { 'gl_FrontMaterial.emission': VECTOR }, [4, 3, 2, 1]],
    ['state.lightprod[1].diffuse', { 'gl_FrontLightProduct[1].diffuse': VECTOR }, VECTOR],
    ['state.lightmodel.back.scenecolor', { 'gl_BackLightModelProduct.sceneColor': VECTOR }, VECTOR],
    ['state.texgen[1].object.r', { 'gl_ObjectPlaneR[1]': VECTOR }, VECTOR],
    ['state.clip[5].plane', { 'gl_ClipPlane[5]': VECTOR }, VECTOR],
    ['state.point.attenuation', { 'gl_Point.distanceLinearAttenuation': 2 }, [0, 2, 0, 1]],
    ['state.light[2].spot.direction', { 'gl_LightSource[2].spotCosCutoff': 4 }, [0, 0, 0, 4]],
    ['state.light[0].attenuation', { 'gl_LightSource[0].linearAttenuation': 2 }, [0, 2, 0, 0]],
  ])('%s is made of built-in uniforms, and stays as it is in ARB output', (binding, uniforms, expected) => {
    const source = vp(`MOV result.position, ${binding};`);
    for (const target of [undefined, 'webgl2', 'r300']) expect(runOnce(source, uniforms, { target })).toEqual(expected);
    expect(compile(source, { target: 'arb' }).code).toContain(binding.replace('modelview[0]', 'modelview'));
  });

  test('dot products with the rows of a matrix are one product', () => {
    const rows = [...'xyzw'].map((lane, row) => `DP4 result.position.${lane}, m[${row}], program.local[0];`);
    const source = vp(`PARAM m[] = { state.matrix.projection };${rows.join('')}`);
    expect(runOnce(source, { gl_ProjectionMatrix: MATRIX, ...locals([1, 0, 0, 2]) })).toEqual([27, 30, 33, 36]);
    expect(compile(source, { target: 'webgl2' }).code).toMatch(/ProjectionMatrix \* /);
  });
});

describe('options', () => {
  test.each([
    ['linear', 0.75],
    ['exp', Math.exp(-0.5 * 3)],
    ['exp2', Math.exp(-((0.5 * 3) ** 2))],
  ])('ARB_fog_%s blends the clamped colour toward the fog', (mode, share) => {
    const source = fp(`OPTION ARB_fog_${mode}; MOV result.color, {2, 0, 0, 0.5};`);
    const uniforms = { 'gl_Fog.color': [0, 1, 0, 1], 'gl_Fog.density': 0.5, 'gl_Fog.end': 6, 'gl_Fog.scale': 0.25 };
    const [module] = linkSources(everything, [{ source }], {});
    const [{ gl_FragColor }] = runStage(module, { uniforms, inputs: [{ gl_FogFragCoord: 3 }] }).outputs;
    expect(gl_FragColor).toEqual([expect.closeTo(share, 5), expect.closeTo(1 - share, 5), 0, 0.5]);
  });

  test('ARB output keeps an option, and adds no instruction for it', () => {
    const { code, stats } = compile(vp('OPTION ARB_position_invariant; MOV result.color, 1;'), { target: 'arb' });
    expect(code).toContain('OPTION ARB_position_invariant;');
    expect(stats.instructions).toBe(1);
  });

  test('ARB_draw_buffers numbers the colours', () => {
    const { reflection } = compile(fp('OPTION ARB_draw_buffers; MOV result.color[2], 1;'), { target: 'webgl2' });
    expect(reflection.outputs).toContainEqual(expect.objectContaining({ name: 'gl_FragData[2]', location: 2 }));
  });
});

test('the reflection uses the names of the conventions', () => {
  const vertex = vp(`PARAM unused = program.env[7]; ADD result.position, vertex.attrib[6], program.local[1];
    MUL result.texcoord[1], vertex.texcoord[2], vertex.color.secondary;`);
  const fragment = fp('TEMP t; TXP t, fragment.texcoord[1], texture[3], CUBE; MUL result.color, t, program.local[1];');
  const { reflection } = link([{ source: vertex }, { source: fragment }], { target: 'webgl2' });
  const names = (entries) =>
    entries
      .map(({ name }) => name)
      .sort()
      .join(' ');
  expect(names(reflection.uniforms)).toBe('fragment.program.local[1] vertex.program.env[7] vertex.program.local[1]');
  expect(names(reflection.attributes)).toBe('gl_MultiTexCoord2 gl_SecondaryColor gl_Vertex vertex.attrib[6]');
  expect(reflection.samplers).toMatchObject([{ name: 'texture[3]', type: 'samplerCube', unit: 3 }]);
  expect(names(compile(fragment, { target: 'webgl2' }).reflection.uniforms)).toBe('program.local[1]');
});

test('ARB output has each parameter at its own number, and puts a uniform of its own past them', () => {
  const source = fp(`TEMP t; TEX t, fragment.texcoord, texture, RECT;
    MAD t, t, program.env[3], program.local[1]; MUL result.color, t, state.fog.color;`);
  const { code, reflection } = compile(source, { target: 'arb', clampCoords: { s: [0] } });
  const placeOf = ({ buffer, offset }) => `${reflection.buffers[buffer].name} ${offset / 16}`;
  const places = reflection.uniforms.map(({ places = [] }) => places.map(placeOf).join());
  expect(places).toEqual(['fragment program.env 3', 'fragment 1', '', 'fragment 3']);
  expect(code).toContain('program.local[3]');
});

test('a file reads the same however it was saved', () => {
  const clean = fp('MOV result.color.rgb, fragment.color.bgra;');
  const saved = `\uFEFF${clean.replace('MOV', '# größer → 色 \u2028 MOV\n\tMOV').replaceAll('\n', '\r\n').trimEnd()} notes`;
  expect(compile(saved, { target: 'arb' }).code).toBe(compile(clean, { target: 'arb' }).code);
});

test.each([
  [vp, 'MOV result.color, nothing;', 19, "'nothing' is not declared"],
  [vp, 'TEMP a, a;', 9, "'a' is declared already"],
  [vp, 'TEMP MOV;', 6, "'MOV' is a reserved word"],
  [vp, 'SIN result.color, 1.0.x;', 1, "'SIN' is no instruction of an ARB vertex program"],
  [vp, 'MOV_SAT result.color, 1;', 1, "'MOV_SAT' is no instruction"],
  [vp, 'RCP result.color, vertex.color;', 31, 'RCP takes a scalar'],
  [vp, 'MOV result.color, vertex.color.xy;', 31, 'one letter or four'],
  [vp, 'MOV result.color, vertex.color.rgba;', 31, 'only the letters of xyzw'],
  [fp, 'MOV result.color, fragment.color.rgzw;', 33, 'only the letters of rgba'],
  [vp, 'MOV result.color, result.position;', 19, 'a result cannot be read'],
  [vp, 'PARAM p = 1; MOV p, 1;', 18, 'this cannot be written'],
  [vp, 'PARAM p = state.light.ambient;', 11, 'write state.light[0..7].(ambient|diffuse|specular|position)'],
  [vp, 'PARAM p = state.matrix.mvp;', 11, "no binding 'state.matrix.mvp' here"],
  [vp, 'PARAM p[3] = { state.matrix.mvp };', 9, 'it is given 4 vectors'],
  [vp, 'PARAM p[] = { 1, 2 }; MOV result.color, p[2];', 43, 'use at most 1'],
  [vp, 'ADD result.color, vertex.normal, vertex.attrib[2];', 34, 'share their storage'],
  [vp, 'OPTION ARB_position_invariant; MOV result.position, 1;', 36, 'has no result.position'],
  [vp, 'TEMP a; OPTION ARB_position_invariant;', 9, 'an OPTION must come before all else'],
  [fp, 'OPTION ARB_fog_exp; OPTION ARB_fog_linear;', 28, 'excludes ARB_fog_exp'],
  [fp, 'MOV result.color[1], 1;', 5, 'add OPTION ARB_draw_buffers'],
  [fp, 'TEX result.color, 1, texture, SHADOW2D;', 31, 'add OPTION ARB_fragment_program_shadow'],
  [fp, 'TEMP t; TEX t, 1, texture, 2D; TEX t, 1, texture[0], 3D;', 32, 'texture[0] is also used as a sampler2D'],
])('refuses a program that breaks a rule, at its place (%#)', (wrap, body, column, message) => {
  expect(check(wrap(body))).toMatchObject([{ line: 2, column, message: expect.stringContaining(message) }]);
});

test('a program needs its END', () => {
  expect(check('!!ARBfp1.0\nMOV result.color, 1;\n')[0].message).toContain('END, found the end of the text');
});

test('a program is known by its header also under a comment', () => {
  const source = '!!ARBfp1.0\nMOV result.color, 1;\nEND';
  expect(compile(`# Made by a tool\r\n\r\n${source}`, { target: 'arb' }).code).toBe(
    compile(source, { target: 'arb' }).code,
  );
});

test('an invisible character is named', () => {
  expect(() => compile('!!ARBfp1.0\n\x1b[32mEND', { target: 'arb' })).toThrow('the invisible character U+001B');
});
