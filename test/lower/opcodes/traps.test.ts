// The inputs on which a well-known expansion of an opcode is wrong, on every machine and not just the one that it was for.

import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runShaderTest } from '../../../src/execute/index.ts';
import { FORMS, runOnce, tgsi } from '../../support/assembly.ts';

const cases = new URL('../../cases/', import.meta.url);
const { rows } = JSON.parse(readFileSync(new URL('traps.json', cases), 'utf8'));

const MACHINES = [...Object.values(FORMS).flat(), ['arb', 'fragment'], ['arb', 'vertex'], ['webgl2', 'fragment']];
const REGISTERS = { d: 'TEMP[0]', a: 'CONST[1]', b: 'CONST[2]', c: 'CONST[3]' };

/** R300's fragment floats have 17 significant bits and a narrow exponent, and cannot hold the operands of these. */
const NEED_32_BITS = [
  'round-large-odd',
  'seq-difference-flushed',
  'flr-tiny-negative',
  'ceil-tiny-positive',
  'round-near-half-and-large.shader_test',
];

describe.each(MACHINES)('on %s, in a %s shader', (target, stage) => {
  const isNarrow = target === 'r300' && stage === 'fragment';
  const applies = ({ kind, id }) => kind === 'instruction' && (!NEED_32_BITS.includes(id) || !isNarrow);
  const odd = isNarrow ? 2 ** 16 + 1 : 2 ** 23 + 1;

  test.each(rows.filter(applies))('$id', ({ instruction, registers, expected, tolerance = 0 }) => {
    const text = instruction.replace(/(?<![.\w])[a-d]\b/g, (name) => REGISTERS[name]);
    const source = tgsi(stage, `MOV TEMP[0], CONST[0]\n${text}\nMOV OUT[0], TEMP[0]`);
    const constants = [...'dabc'].map((name) => (registers[name] ?? [0, 0, 0, 0]).map(Number));
    const [opcode] = instruction.split(/[_ ]/);
    const lanes = runOnce(source, constants, { target, lower: target.startsWith('r') ? [] : [opcode] });
    const wanted = expected.map((lane) => Math.fround(Number(lane)));
    const isRight = (lane, index) => lane === wanted[index] || Math.abs(lane - wanted[index]) <= tolerance;
    expect(lanes.map((lane, index) => (isRight(lane, index) ? wanted[index] : lane))).toEqual(wanted);
  });

  test.each([
    ['FLR', [-3, odd]],
    ['CEIL', [-2, odd]],
    ['TRUNC', [-2, odd]],
    ['ROUND', [-2, odd]],
  ])('%s built from FRC keeps both infinities', (opcode, finite) => {
    const lower = target.startsWith('r') ? [] : ['FLR', 'CEIL', 'TRUNC', 'ROUND'];
    const source = tgsi(stage, `${opcode} OUT[0], CONST[0]`);
    const lanes = runOnce(source, [[Infinity, -Infinity, -2.5, odd]], { target, lower });
    expect(lanes).toEqual([Infinity, -Infinity, ...finite]);
  });

  test.each([
    ['41.0', '41.0', 0],
    ['-41.0', '41.0', 0],
    ['47.0', '-47.0', 0],
    ['-1.0', '41.0', 40],
  ])('mod(%s, %s) is %d', (x, y, rest) => {
    const output = stage === 'vertex' ? 'gl_Position' : 'gl_FragColor';
    const source = `uniform float x, y; void main() { ${output} = vec4(mod(x, y)); }`;
    expect(runOnce(source, { x: Number(x), y: Number(y) }, { target }, stage)[0] + 0).toBe(rest);
  });
});

const files = readdirSync(new URL('traps/', cases));
const LOWER = ['DST', 'LIT', 'LOG', 'POW', 'LRP', 'DP3', 'DP4', 'FLR'];

describe.each(['tgsi', 'arb', 'r300', 'r500'])('the trap shaders on %s', (target) => {
  const applies = (name) =>
    (target === 'tgsi' || !name.startsWith('double')) && (target !== 'r300' || !NEED_32_BITS.includes(name));

  test.each(files.filter(applies))('%s', (name) => {
    const text = readFileSync(new URL(`traps/${name}`, cases), 'utf8');
    for (const lower of [[], LOWER]) expect(runShaderTest(text, { target, lower })).toMatchObject({ outcome: 'pass' });
  });
});
