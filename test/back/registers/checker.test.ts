// The checker accepts a legal listing of each kind, and catches each way of spoiling one.

import { describe, expect, test } from 'vitest';
import { checkListing } from './check-listing.ts';

/** Numbers the entries, of which `NODE` takes no number. */
function listing(chip, stage, header, entries) {
  let count = 0;
  const body = entries.map((entry) => (entry === 'NODE' ? entry : `${count++}: ${entry}`));
  return [`LISTING ${chip}`, stage, ...header, ...body, 'END'].join('\n');
}

const REGISTERS = ['DCL IN[0..1]', 'DCL OUT[0]', 'DCL CONST[0..3]', 'DCL TEMP[0..3]'];
const MOVE = 'ADD OUT[0], IN[0].xyzw, TEMP[0].0000';
const ALU = 'ALU s0.rgb=TEMP[0]\nrgb FRC TEMP[1].xy, s0.xy_';
const TEX = 'TEX TEMP[2], TEMP[1].xy__, SAMP[0].xyzw, 2D';
const OUT = 'OUT s0.rgb=TEMP[2]\nrgb MAD OUT[0].xyz, s0.xyz, 111, 000';
const TEST = 'ALU s0.alpha=TEMP[0]\nalpha MAD TEST.w != 0, s0.w, 1, 0';

const vertex = (chip, entries, header = []) => listing(chip, 'VERT', [...REGISTERS, 'DCL ADDR[0]', ...header], entries);
const fragment = (chip, entries, header = []) =>
  listing(
    chip,
    'FRAG',
    [...REGISTERS, 'DCL SAMP[0]', 'DCL OUT[1], POSITION', 'INPUT TEMP[0], IN[0]', ...header],
    entries,
  );
const times = (count, ...entries) => Array(count).fill(entries).flat();

const LEGAL = {
  'r300 vertex': vertex('r300', [
    'ARL ADDR[0].x, IN[1].x___',
    'MAD TEMP[0].xy, CONST[ADDR[0].x+2].x-y__, IN[0].01__, IN[0].zw__',
    'DP4 TEMP[1].x, CONST[1].xyz0, CONST[1].xyz0',
    'MAD2 OUT[0], TEMP[0].xyxy, TEMP[1].xxxx, TEMP[2].xyzw',
  ]),
  'r500 vertex': vertex(
    'r500',
    ['BGNLOOP', 'SEQ_SAT TEMP[0].x, |IN[0]|.x___, CONST[0].y___', 'IF TEMP[0].x___', 'BRK', 'ENDIF', 'ENDLOOP', MOVE],
    ['PREDICATE TEMP[3]'],
  ),
  'r300 fragment': fragment('r300', [
    'NODE',
    `ALU s0.rgb=TEMP[0] s1.rgb=CONST[0] s0.alpha=CONST[1] nop
      rgb MAD_SAT*2 TEMP[1].xyz, s0.yzx, -|s1.xxx|, hhh
      alpha RCP TEMP[1].w, s0.w`,
    `ALU s0.rgb=TEMP[1] s1.rgb=CONST[2] p.rgb=s1-s0
      rgb DP3 TEMP[1].x, p.xyz, s1.zxy
      alpha DP TEMP[3].w`,
    'NODE',
    TEX,
    'KIL TEMP[0].xyzw',
    `OUT s0.rgb=TEMP[2]
      rgb SOP OUT[0].xyz
      alpha EX2 OUT[1].w, s0.x`,
  ]),
  'r500 fragment': fragment('r500', [
    'TXL TEMP[2].xw, TEMP[0].zy_x, SAMP[0].w__x, RECT',
    `ALU s0.rgb=TEMP[0] s1.alpha=1.25
      rgb DDX TEMP[1].xy, s0.xy_, -111
      alpha SIN TEST.w < 0, s1.w`,
    'IF',
    'ALU s0.rgb=TEMP[1] s0.alpha=TEMP[2]\nrgb MAX TEMP[2].xyz, s0.w0y, h1h',
    'ELSE',
    'ENDIF',
    OUT,
  ]),
};

/** A legal listing, a piece of it, what replaces that piece, and the complaint. */
const SPOILT = [
  ['r300 vertex', 'DP4', 'DP3', 'not a native opcode'],
  ['r300 vertex', 'DP4', 'SEQ', 'not a native opcode'],
  ['r300 vertex', 'MAD TEMP', 'ADD TEMP', 'takes 2 operands'],
  ['r300 vertex', 'DP4', 'DP4_SAT', 'cannot saturate'],
  ['r300 vertex', 'IN[0].01', '|IN[0]|.01', 'no absolute'],
  ['r300 vertex', '.01__', '.0h__', 'not a vertex operand'],
  ['r300 vertex', 'CONST[1].xyz0,', 'CONST[2].xyz0,', 'two constants'],
  ['r300 vertex', 'IN[0].zw', 'CONST[ADDR[0].x+2].zw', 'two constants'],
  ['r300 vertex', 'IN[0].zw', 'IN[1].zw', 'two inputs'],
  ['r300 vertex', 'MAD2', 'MAD', 'two-clock'],
  ['r300 vertex', 'x+2', 'x-2', 'negative'],
  ['r300 vertex', 'CONST[ADDR', 'TEMP[ADDR', 'only constants'],
  ['r300 vertex', 'TEMP[2].xyzw', 'OUT[0].xyzw', 'is not in'],
  ['r300 vertex', 'TEMP[2].xyzw', 'TEMP[4].xyzw', 'not declared'],
  ['r300 vertex', 'TEMP[0..3]', 'TEMP[0..32]', '33 temporaries'],
  ['r300 vertex', 'CONST[0..3]', 'CONST[0..256]', '257 constants'],
  ['r500 vertex', 'r500', 'r300', '1 loops'],
  ['r500 vertex', 'BRK', 'CONT', 'no CONT'],
  ['r500 vertex', 'PREDICATE TEMP[3]', '', 'no temporary for its predicate'],
  ['r500 vertex', 'PREDICATE TEMP[3]', 'PREDICATE TEMP[0]', 'holds the predicate'],
  ['r500 vertex', 'ENDIF', 'ENDLOOP', 'has no BGNLOOP'],
  ['r300 fragment', 's0.yzx', 's0.yxz', 'not a native swizzle'],
  ['r300 fragment', 'hhh', 'h01', 'not a native swizzle'],
  ['r300 fragment', 'p.xyz', 'p.yzx', 'not a native swizzle'],
  ['r300 fragment', 's0.yzx', 's0.y-zx', 'not an operand'],
  ['r300 fragment', 's1.xxx', 's1.www', 'empty alpha address'],
  ['r300 fragment', 's1.xxx', 's2.xxx', 'empty RGB address'],
  ['r300 fragment', ' nop', ' s3.rgb=TEMP[2] nop', 'not a free source address'],
  ['r300 fragment', ' nop', ' s0.rgb=TEMP[2] nop', 'not a free source address'],
  ['r300 fragment', ' nop', '', 'lacks its nop'],
  ['r300 fragment', 's1-s0', 's0-s1', 'presubtract cannot'],
  ['r300 fragment', ' s1.rgb=CONST[2]', '', 'presubtract reads an empty'],
  ['r300 fragment', '*2', '*3', 'not an output scale'],
  ['r300 fragment', 'CONST[1]', '1.5', 'not an inline literal'],
  ['r300 fragment', 'RCP', 'SIN', 'not a native opcode'],
  ['r300 fragment', 'DP3', 'RSQ', 'not a native opcode'],
  ['r300 fragment', 'DP3', 'MIN', 'no dot product'],
  ['r300 fragment', 'EX2', 'FRC', 'no scalar result'],
  ['r300 fragment', 'TEMP[1].xyz,', 'TEMP[1].xyzw,', 'cannot write'],
  ['r300 fragment', 'alpha RCP TEMP[1].w, s0.w', 'rgb FRC TEMP[2].x, s0.x__', 'two operations'],
  ['r300 fragment', 'SOP OUT[0]', 'SOP OUT[1]', 'depth comes only'],
  ['r300 fragment', 'OUT s0', 'ALU s0', 'is not in TEMP'],
  ['r300 fragment', 'TEMP[1].xy__', 'TEMP[1].yx__', 'is swizzled'],
  ['r300 fragment', 'TEMP[1].xy__', '-TEMP[1].xy__', 'has a modifier'],
  ['r300 fragment', 'TEMP[1].xy__', 'CONST[1].xy__', 'is not in TEMP'],
  ['r300 fragment', 'TEX TEMP[2]', 'TXP TEMP[2]', 'lacks a lane'],
  ['r300 fragment', 'TEX TEMP[2]', 'TEX TEMP[2].xy', 'masked or swizzled'],
  ['r300 fragment', 'TEX TEMP[2]', 'TEX OUT[0]', 'is not in TEMP'],
  ['r300 fragment', 'TEX TEMP[2]', 'TEX_SAT TEMP[2]', 'not a native opcode'],
  ['r300 fragment', '2D', 'RECT', 'not a texture target'],
  ['r300 fragment', 'KIL TEMP[0]', 'KIL TEMP[2]', 'its own node wrote'],
  ['r300 fragment', 'NODE\n2:', '2:', 'a node is'],
  ['r300 fragment', '4: OUT', 'NODE\n4: OUT', 'a node is'],
  ['r300 fragment', 'CONST[0..3]', 'CONST[0..32]', '33 constants'],
  ['r300 fragment', 'IN[0..1]', 'IN[0..10]', '11 inputs'],
  ['r300 fragment', 'INPUT', 'INPUT TEMP[0], IN[1]\nINPUT', 'one temporary'],
  ['r500 fragment', '1.25', '1.3', 'not an inline literal'],
  ['r500 fragment', 's0.xy_', 's0.yx_', 'a derivative'],
  ['r500 fragment', '-111', '111', 'a derivative'],
  ['r500 fragment', 'zy_x', 'z1_x', 'a constant'],
  ['r500 fragment', 'TEST.w < 0', 'TEMP[1].w', 'no slot has set'],
  ['r500 fragment', '1: ALU', '1: OUT', 'sets the test'],
  ['r500 fragment', 'MAX', 'DP4', 'both halves'],
  ['r500 fragment', 'ELSE', 'BRK', 'outside a loop'],
  ['r500 fragment', 'ENDIF', 'BGNLOOP', 'not closed'],
  ['r500 fragment', OUT, ALU, 'not of the output type'],
  ['r500 fragment', 'TEMP[0..3]', 'TEMP[0..128]', '129 temporaries'],
];

/** A limit, and the listing that needs a given number. */
const LIMITS = [
  [256, 'slots', (count) => vertex('r300', times(count, MOVE))],
  [1024, 'slots', (count) => vertex('r500', times(count, MOVE))],
  [
    8,
    'loops',
    (count) => vertex('r500', [...times(count, 'BGNLOOP'), ...times(count, 'ENDLOOP')], ['PREDICATE TEMP[3]']),
  ],
  [64, 'alu', (count) => fragment('r300', times(count, ALU))],
  [32, 'tex', (count) => fragment('r300', [...times(count, TEX), OUT])],
  [4, 'nodes', (count) => fragment('r300', times(count, 'NODE', TEX, ALU))],
  [512, 'slots', (count) => fragment('r500', times(count, OUT))],
  [32, 'branches', (count) => fragment('r500', [...times(count, TEST, 'IF'), ...times(count, 'ENDIF'), OUT])],
];

describe('the listing checker', () => {
  test.each(Object.keys(LEGAL))('accepts a legal %s listing', (kind) => {
    expect(checkListing(LEGAL[kind])).toEqual([]);
  });

  test.each(SPOILT)('in a %s listing, catches %j turned into %j', (kind, piece, replacement, complaint) => {
    expect(LEGAL[kind]).toContain(piece);
    expect(checkListing(LEGAL[kind].replace(piece, replacement)).join('\n')).toContain(complaint);
  });

  test.each(LIMITS)('allows %i %s and no more', (limit, name, needing) => {
    expect(checkListing(needing(limit))).toEqual([]);
    expect(checkListing(needing(limit + 1)).join('\n')).toContain(`${limit + 1} ${name} are over the limit`);
  });
});
