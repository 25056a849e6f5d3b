// Assembly that is compiled to its own language is not refused for a limit that its source was already over.

import { expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { range } from '../../../src/ir/types.ts';
import { arb } from '../../../src/targets/arb.ts';
import { tgsi } from '../../../src/targets/tgsi.ts';
import { runOnce } from '../../support/assembly.ts';

const lines = (count, line) => range(count).map(line).join('\n');
const limited = (profile, limits) => ({
  ...profile,
  vertex: { ...profile.vertex, limits: { ...profile.vertex.limits, ...limits } },
  fragment: { ...profile.fragment, limits: { ...profile.fragment.limits, ...limits } },
});

const indexing = (count, offset = 0) => `!!ARBvp1.0
PARAM c[${count}] = { program.env[0..${count - 1}] };
ADDRESS a; TEMP t;
ARL a.x, vertex.attrib[1].x;
ADD t, c[a.x + ${offset}], c[3];
MOV result.position, t;
END`;

const fragment = (body) => `!!ARBfp1.0\nTEMP t, u;\nMOV t, fragment.color;\n${body}\nMOV result.color, t;\nEND`;

test.each([200, 256, 1021])('an indexed array of %i parameters counts as that many', (count) => {
  const { code, stats, warnings } = compile(indexing(count), { target: 'arb' });
  expect([stats.constants, warnings]).toEqual([count, []]);
  const uniforms = { 'program.env[0]': [1, 2, 3, 4], 'program.env[3]': [10, 20, 30, 40] };
  expect(runOnce(code, uniforms)).toEqual([11, 22, 33, 44]);
});

test('parameters that are declared and never read are not counted', () => {
  const source = '!!ARBvp1.0\nPARAM c[] = { program.local[0..1020] };\nMOV result.position, c[1000];\nEND';
  const { code, stats } = compile(source, { target: 'arb' });
  expect([stats.constants, code]).toEqual([1, expect.stringContaining('program.local[1000]')]);
});

test.each([
  ['instructions', fragment(lines(100, () => 'MAD t, t, t, fragment.color;')), limited(arb, { instructions: 72 })],
  ['parameters', fragment(lines(300, (index) => `ADD t, t, program.local[${index}];`)), arb],
  ['literals', fragment(lines(300, (index) => `MAD t, t, t, {${index}.1, ${index}.2, ${index}.3, ${index}.4};`)), arb],
  ['texture units', fragment('TEX t, t, texture[20], 2D;'), arb],
  [
    'varyings',
    fragment(`${lines(8, (index) => `ADD t, t, fragment.texcoord[${index}];`)} ADD t, t, fragment.fogcoord;`),
    arb,
  ],
  ['index offsets', indexing(100, 90), arb],
  [
    'indirections',
    fragment(lines(9, () => 'TEX t, t, texture[0], 2D;')),
    limited(arb, { indirections: 4, texture: 4 }),
  ],
  ['attributes', indexing(8), limited(arb, { attributes: 1, variableVectors: 4 })],
  [
    'temporaries',
    fragment(`${lines(300, (index) => `TEMP r${index}; ADD r${index}, t, program.env[${index}];`)}
      ${lines(600, (index) => `MAD t, t, r${index % 300}, t;`)}`),
    arb,
  ],
  [
    'TGSI samplers',
    'FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL SAMP[40]\nTEX OUT[0], IN[0], SAMP[40], 2D\nEND',
    tgsi,
  ],
  [
    'TGSI constants and arrays',
    `VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL CONST[0..1020]\nDCL TEMP[0..99], ARRAY(1)\nDCL ADDR[0]
    ARL ADDR[0].x, IN[0].xxxx\nMOV TEMP[ADDR[0].x](1), CONST[ADDR[0].x+900]\nARL ADDR[0].x, IN[0].yyyy
    MOV OUT[0], TEMP[ADDR[0].x](1)\nEND`,
    limited(tgsi, { constants: 256, temporaries: 32 }),
  ],
])('the source may be over the limit on %s', (_, source, target) => {
  const { code } = compile(source, { target });
  expect(compile(code, { target }).warnings).toEqual([]);
});

test('lowering that takes a program over a limit is refused', () => {
  const source = fragment(lines(10, () => 'LRP t, t, fragment.color, fragment.texcoord;'));
  const target = limited(arb, { instructions: 12 });
  expect(compile(source, { target }).stats.instructions).toBeLessThanOrEqual(12);
  expect(() => compile(source, { target, lower: ['LRP'] })).toThrow(
    /needs \d+ instructions, and the limit of arb is 12/,
  );
});

test('what lowering adds to a program that was over a limit is a warning, until it is itself over the limit', () => {
  const source = fragment(lines(10, () => 'LRP t, t, fragment.color, fragment.texcoord;'));
  const lowered = (instructions) => compile(source, { target: limited(arb, { instructions }), lower: ['LRP'] });
  expect(lowered(11).warnings).toMatchObject([{ message: expect.stringMatching(/where its source had 12/) }]);
  expect(() => lowered(4)).toThrow(/of which lowering adds \d+, and the limit of arb is 4/);
});

test('another language is held to every limit', () => {
  expect(() => compile(indexing(1021), { target: 'r500' })).toThrow(/limit of r500/);
});
