// The checker accepts the slots of real programs, and catches each way of spoiling them.

import { describe, expect, test } from 'vitest';
import { checkSlots } from '../../../src/back/registers/radeon/check-slots.ts';
import { CHIPS } from '../../../src/back/registers/radeon/chips.ts';
import { ChipState } from '../../../src/back/registers/radeon/words/packets.ts';
import { decodeProgram } from '../../../src/back/registers/radeon/words/program.ts';
import { floatToBits } from '../../../src/ir/ieee.ts';
import { linkPair } from '../glsl/support.ts';

const SOURCES = {
  r300: [
    `uniform vec4 u; attribute vec4 p; varying vec4 a, b;
    void main() { gl_Position = p * u + p; a = fract(p) * exp2(p.x) + max(p, u); b = p; gl_FrontColor = u; }`,
    `uniform sampler2D image; uniform vec4 u; varying vec4 a, b;
    void main() {
      vec4 texel = texture2D(image, texture2D(image, a.xy).xy);
      gl_FragColor = max(1.0 - fract(texel), u) * dot(b, gl_Color);
      gl_FragDepth = exp2(a.z);
    }`,
  ],
  r500: [
    `uniform int n; attribute vec4 p; varying vec4 a;
    void main() { gl_Position = p; a = p; for (int i = 0; i < n; i++) a *= a; }`,
    `uniform sampler2D image; varying vec4 a;
    void main() {
      vec4 sum = dFdx(a * 1.75) * float(gl_FrontFacing);
      for (float x = 0.0; x < a.w; x++) sum += texture2D(image, sum.yx);
      gl_FragColor = sum;
    }`,
  ],
};

const streams = Object.fromEntries(
  Object.entries(SOURCES).map(([target, [vertex, fragment]]) => [
    target,
    linkPair(fragment, { target, binary: true }, vertex).binary.commands,
  ]),
);

/** `spoil` gets a copy of the slots, and a way to find the first of an opcode: a slot, or a half of one. */
function complaints(chip, spoil) {
  const { vertex, fragment } = decodeProgram(new ChipState(streams[chip]), CHIPS[chip]);
  const having = (opcode) =>
    fragment.slots.find(({ halves = {} }) => Object.values(halves).some((half) => half.opcode === opcode));
  spoil({
    vertex,
    fragment,
    inVertex: (opcode) => vertex.slots.find((slot) => slot.opcode === opcode),
    inFragment: (opcode) => fragment.slots.find((slot) => slot.opcode === opcode) ?? having(opcode),
  });
  return checkSlots(CHIPS[chip], vertex, fragment).map(({ message }) => message);
}

const set = Object.assign;
const grow = (list, count, item = list[0]) => list.unshift(...Array(count - list.length).fill(item));

const SPOILT = [
  ['r300', 'has SEQ, which the chip lacks', ({ inVertex }) => set(inVertex('MAX'), { opcode: 'SEQ' })],
  ['r300', 'has FLR, which the chip lacks', ({ inVertex }) => set(inVertex('FRC'), { opcode: 'FLR' })],
  ['r300', 'saturates', ({ inVertex }) => set(inVertex('MAX'), { saturate: true })],
  ['r300', 'takes a magnitude', ({ inVertex }) => set(inVertex('MAX').operands[0], { absolute: true })],
  ['r300', 'wrong register file', ({ inVertex }) => set(inVertex('FRC'), { opcode: 'ARL' })],
  [
    'r300',
    'RESULT[9], which does not exist',
    ({ inVertex }) => set(inVertex('MAD').result, { file: 'RESULT', index: 9 }),
  ],
  ['r300', 'picks a half', ({ inVertex }) => set(inVertex('FRC').operands[0], { swizzle: [6, 6, 6, 6] })],
  ['r300', 'indexes what is not', ({ inVertex }) => set(inVertex('FRC').operands[0], { isRelative: true })],
  ['r300', 'two constants', ({ inVertex }) => set(inVertex('MAX').operands[0], { file: 'CONST', index: 7 })],
  ['r300', 'two attributes', ({ inVertex }) => set(inVertex('MAX').operands[1], { file: 'ATTR', index: 1 })],
  [
    'r300',
    'two-clock',
    ({ inVertex }) =>
      inVertex('MAD').operands.forEach((operand, index) => {
        set(operand, { file: 'TEMP', index });
      }),
  ],
  ['r300', '33 temporaries', ({ inVertex }) => set(inVertex('FRC').result, { index: 32 })],
  ['r300', '257 instructions', ({ vertex }) => grow(vertex.slots, 257)],
  ['r300', '9 coordinate sets', ({ vertex }) => grow(vertex.exports, 11, { kind: 'set', lanes: 4 })],
  ['r500', 'a loop of 256 turns', ({ vertex }) => set(vertex.loops[0], { turns: 256 })],
  ['r500', 'crosses or touches', ({ vertex }) => set(vertex.loops[1], { last: vertex.loops[0].last })],
  ['r500', '17 flow entries', ({ vertex }) => grow(vertex.loops, 17)],
  [
    'r300',
    'swizzle that the chip lacks',
    ({ inFragment }) => set(inFragment('FRC').halves.rgb.operands[0], { swizzle: [1, 0, 2] }),
  ],
  ['r300', 'empty address s2.rgb', ({ inFragment }) => set(inFragment('FRC').halves.rgb.operands[0], { source: 2 })],
  [
    'r300',
    'needs a nop',
    ({ fragment }) =>
      set(
        fragment.slots.find(({ pauses }) => pauses),
        { pauses: false },
      ),
  ],
  ['r300', 'scales by 3', ({ inFragment }) => set(inFragment('FRC').halves.rgb, { scale: 3 })],
  [
    'r300',
    'has SIN, which its alpha half lacks',
    ({ inFragment }) => set(inFragment('EX2').halves.alpha, { opcode: 'SIN' }),
  ],
  [
    'r300',
    'has RCP, which its rgb half lacks',
    ({ inFragment }) => set(inFragment('FRC').halves.rgb, { opcode: 'RCP' }),
  ],
  ['r300', 'no scalar result', ({ inFragment }) => set(inFragment('DP4').halves.rgb, { opcode: 'SOP' })],
  ['r300', 'no dot product', ({ inFragment }) => set(inFragment('DP4').halves.rgb, { opcode: 'MIN' })],
  ['r300', 'DP4 without DP', ({ inFragment }) => set(inFragment('DP4').halves, { alpha: undefined })],
  [
    'r300',
    'depth from the RGB half',
    ({ inFragment }) => set(inFragment('FRC').halves.rgb.results[0], { file: 'DEPTH' }),
  ],
  [
    'r300',
    'CONST[32], which does not',
    ({ inFragment }) => set(inFragment('FRC').addresses.rgb[0], { file: 'CONST', index: 32 }),
  ],
  ['r300', 'swizzles its operand', ({ inFragment }) => set(inFragment('TEX').operands[0], { swizzle: [1, 0, 2, 3] })],
  ['r300', 'masks or swizzles a texel', ({ inFragment }) => set(inFragment('TEX').lookup, { mask: 3 })],
  ['r300', 'has TXL, which the chip lacks', ({ inFragment }) => set(inFragment('TEX'), { opcode: 'TXL' })],
  ['r300', 'not reads and then arithmetic', ({ fragment }) => fragment.nodes.pop()],
  ['r300', 'texel of its own node', ({ fragment: { slots, nodes } }) => slots.splice(1, nodes.pop() - 1)],
  ['r300', '5 nodes', ({ fragment }) => grow(fragment.nodes, 5)],
  ['r300', 'lane that is not exported', ({ vertex }) => vertex.exports.pop()],
  ['r300', 'colour that is not exported', ({ fragment }) => set(fragment.routes[0], { index: 1 })],
  ['r300', 'two routes into one', ({ fragment }) => set(fragment.routes[0], { temporary: 1 })],
  ['r300', 'the facing, which the chip lacks', ({ fragment }) => set(fragment.routes[0], { kind: 'facing' })],
  ['r500', 'together with back colours', ({ vertex }) => vertex.exports.push({ kind: 'backColor', index: 0 })],
  [
    'r500',
    'no address holds',
    ({ inFragment }) => set(inFragment('DDX').addresses.rgb[0], { file: 'NUMBER', index: floatToBits(1.3) }),
  ],
  ['r500', 'scales a derivative', ({ inFragment }) => set(inFragment('DDX').halves.rgb, { scale: 2 })],
  ['r500', 'other than s0', ({ inFragment }) => set(inFragment('DDX').halves.rgb.operands[0], { swizzle: [1, 0, 2] })],
  ['r500', 'other than -1', ({ inFragment }) => set(inFragment('DDX').halves.rgb.operands[1], { negate: false })],
  [
    'r500',
    'needs a nop',
    ({ fragment }) =>
      set(
        fragment.slots.find(({ pauses }) => pauses),
        { pauses: false },
      ),
  ],
  ['r500', 'reads a texel without waiting', ({ inFragment }) => set(inFragment('TEX'), { signals: false })],
  ['r500', 'takes the semaphore without', ({ inFragment }) => set(inFragment('TEX'), { awaitsTextures: false })],
  ['r500', 'output slot that waits', ({ fragment }) => set(fragment.slots.at(-1), { awaitsTextures: false })],
  ['r500', 'whose test no slot sets', ({ inFragment }) => set(inFragment('BRK'), { opcode: 'IF' })],
  ['r500', 'has no BGNLOOP', ({ inFragment }) => set(inFragment('ENDIF'), { opcode: 'ENDLOOP' })],
  ['r500', 'never closes its BGNLOOP', ({ inFragment }) => set(inFragment('ENDLOOP'), { opcode: 'BRK' })],
  ['r500', '129 temporaries', ({ inFragment }) => set(inFragment('TEX').lookup, { index: 128 })],
  ['r500', '513 instructions', ({ fragment }) => grow(fragment.slots, 513)],
];

describe('the checker', () => {
  test.each(['r300', 'r500'])('accepts what is compiled for %s', (chip) => {
    expect(complaints(chip, () => {})).toEqual([]);
  });

  test.each(SPOILT)('on %s, says: %s', (chip, complaint, spoil) => {
    expect(complaints(chip, spoil).join('\n')).toContain(complaint);
  });

  test('allows just the limit', () => {
    expect(complaints('r300', ({ vertex }) => grow(vertex.slots, 256))).toEqual([]);
  });
});
