// What TGSI text means, and the names under which a host meets its registers.

import { describe, expect, test } from 'vitest';
import { linkSources } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { check, compile, link } from '../../../src/compiler/index.ts';
import { printModule } from '../../../src/ir/print.ts';
import { validate } from '../../../src/ir/validate.ts';
import { runOnce, tgsi } from '../../support/assembly.ts';

const fragment = (body, declarations) => tgsi('fragment', body, declarations);
const namesOf = (entries) => entries.map(({ name, type }) => `${type} ${name}`);
const INTEGERS = 'IMM INT32 {0, 1, 2, -1}';

/** Vectors with `/` between them. */
const vectors = (text) => text.split('/').map((lanes) => lanes.trim().split(' ').map(Number));

function irOf(source) {
  const [module] = linkSources(everything, [{ source }], {});
  validate(module);
  return printModule(module);
}

describe.each([undefined, 'tgsi', 'webgl2'])('with the target %s', (target) => {
  // Poison gives noise for whatever GLSL leaves undefined.
  const run = (body, constants, declarations = INTEGERS) =>
    runOnce(fragment(body, declarations), vectors(constants), { target, poison: target === 'webgl2' });

  test.each([
    ['UMOD', '7 7 -1 0 / 0 4 2 0', [-1, 3, 1, -1]],
    ['UDIV', '7 7 -2 0 / 0 2 -2 0', [-1, 3, 1, -1]],
    ['MOD', '7 -7 7 -7 / 3 3 -3 -3', [1, -1, 1, -1]],
    ['SHL', '1 1 1 3 / 33 32 4 -31', [2, 1, 16, 6]],
    ['ISHR', '-8 -8 8 8 / 1 33 32 35', [-4, -4, 8, 1]],
    ['USHR', '-1 -1 8 8 / 28 63 32 35', [15, 1, 8, 1]],
    ['USLT', '1 -1 2 2 / -1 1 2 3', [-1, 0, 0, -1]],
    ['ISGE', '1 -1 2 2 / -1 1 2 3', [-1, 0, -1, 0]],
  ])('%s has its defined results', (opcode, operands, expected) => {
    expect(run(`${opcode} TEMP[0], CONST[0], CONST[1]\nI2F OUT[0], TEMP[0]`, operands)).toEqual(expected);
  });

  test('bits that would be NaN or subnormal as floats survive moves, selections and branches', () => {
    const body = `MOV TEMP[0], CONST[0]
      IF CONST[1].xxxx
        MOV TEMP[0].zw, IMM[0].wwww
      ENDIF
      FSLT TEMP[1], CONST[1], CONST[1].yyyy
      UCMP TEMP[0], TEMP[1], IMM[0].zzzz, TEMP[0]
      I2F OUT[0], TEMP[0]`;
    expect(run(body, '-5 3 0 0 / 2 1 1 0')).toEqual([-5, 3, -1, 2]);
  });

  test('a loop carries registers, and BRK and CONT leave with what has been written', () => {
    const body = `BGNLOOP
        UADD TEMP[0].x, TEMP[0].xxxx, IMM[0].yyyy
        ISGE TEMP[1].x, TEMP[0].xxxx, CONST[0].xxxx
        UIF TEMP[1].xxxx
          MOV TEMP[2].y, CONST[1].yyyy
          BRK
        ENDIF
        ADD TEMP[2].x, TEMP[2].xxxx, CONST[1].xxxx
        AND TEMP[1].x, TEMP[0].xxxx, IMM[0].yyyy
        UIF TEMP[1].xxxx CONT ENDIF
        ADD TEMP[2].z, TEMP[2].zzzz, CONST[1].xxxx
      ENDLOOP
      MOV OUT[0], TEMP[2]`;
    expect(run(body, '6 0 0 0 / 0.5 9 0 0')).toEqual([2.5, 9, 1, 0]);
  });

  test.each([
    [0, [1, 2, 0, 0]],
    [1, [0, 2, 0, 0]],
    [2, [0, 0, 3, 4]],
    [-1, [0, 0, 0, 4]],
    [7, [0, 0, 3, 4]],
  ])('SWITCH on %i falls through until a BRK', (selector, expected) => {
    const body = `SWITCH CONST[0].xxxx
      CASE IMM[0].xxxx MOV OUT[0].x, CONST[1]
      CASE IMM[0].yyyy MOV OUT[0].y, CONST[1] BRK
      CASE IMM[0].zzzz DEFAULT MOV OUT[0].z, CONST[1]
      CASE IMM[0].wwww MOV OUT[0].w, CONST[1]
      ENDSWITCH`;
    expect(run(body, `${selector} 0 0 0 / 1 2 3 4`)).toEqual(expected);
  });

  test.each([
    [0, [4, 8, 12, 16]],
    [1, [2, 4, 6, 8]],
  ])('a subroutine shares the registers, and RET leaves it early unless x is 0 (%i)', (x, expected) => {
    const source = `${fragment('MOV TEMP[0], CONST[1]\nCAL :4\nMOV OUT[0], TEMP[0]')}
      BGNSUB
        ADD TEMP[0], TEMP[0], TEMP[0]
        IF CONST[0].xxxx RET ENDIF
        ADD TEMP[0], TEMP[0], TEMP[0]
      ENDSUB`;
    expect(runOnce(source, vectors(`${x} 0 0 0 / 1 2 3 4`), { target })).toEqual(expected);
  });

  test('the address register indexes constants, immediates and an array of temporaries', () => {
    const body = `ARL ADDR[0].x, CONST[0].xxxx
      ARR ADDR[0].y, CONST[0].yyyy
      MOV TEMP[ADDR[0].y+4](1).y, CONST[ADDR[0].x+3].yyyy
      MOV TEMP[5].z, IMM[ADDR[0].x + 2]
      MOV OUT[0], TEMP[5]`;
    const declarations = 'DCL ADDR[0] DCL TEMP[4..5], ARRAY(1) IMM FLT32 {1, 2, 3, 4} IMM FLT32 {5, 6, 7, 8}';
    expect(run(body, '-0.5 0.6 0 0 / 1 1 1 1 / 2 2 2 2', declarations)).toEqual([0, 2, 7, 0]);
  });

  test('a double fills two lanes, and narrower results go where the mask says', () => {
    const body = `F2D TEMP[0], CONST[0].xyxx
      DMUL TEMP[0], TEMP[0], -IMM[0]
      DSLT TEMP[1].xw, TEMP[0], IMM[0]
      I2F OUT[0].xw, TEMP[1]
      D2F OUT[0].yz, TEMP[0].zwxy`;
    expect(run(body, '3 -5 0 0', 'IMM FLT64 {0.5, 4.0}')).toEqual([-1, 20, -1.5, 0]);
  });

  test('a 64-bit integer carries from its low word', () => {
    const body = 'U64ADD TEMP[0].zw, IMM[0].xyxy, CONST[0].xyxy\nI2F OUT[0], TEMP[0]';
    expect(run(body, '3 2 0 0', 'IMM UINT64 {4294967295, 0}')).toEqual([0, 0, 2, 3]);
  });

  test.each([
    ['KIL CONST[0]', '0 1 -1 0', true],
    ['KILL_IF -CONST[0].xxyy', '0 -1 1 1', false],
    ['KILP', '0 0 0 0', true],
    ['IF CONST[0].xxxx MOV OUT[0], CONST[0] ELSE KILL ENDIF', '1 0 0 0', false],
  ])('%s on %s discards: %s', (body, constant, discards) => {
    expect(run(`${body}\nMOV OUT[0].x, CONST[0]`, constant) === undefined).toBe(discards);
  });

  test.each(['LEGACY_MATH_RULES', 'MUL_ZERO_WINS'])('%s makes 0 times anything 0', (property) => {
    const body =
      'MUL OUT[0].x, CONST[0], CONST[1]\nDP2 OUT[0].y, CONST[0], CONST[1]\nDST OUT[0].zw, CONST[0], CONST[1]';
    expect(run(body, '0 2 5 0 / Infinity 3 0 7', `PROPERTY ${property} 1`)).toEqual([0, 6, 5, 7]);
  });
});

describe('the lifted code', () => {
  test('has no variables where it runs straight', () => {
    expect(irOf(fragment('MUL TEMP[0], CONST[0], CONST[1]\nADD OUT[0], TEMP[0].wzyx, TEMP[0]'))).not.toContain('temp0');
  });

  test('has no bit casts where only floats and masks are used, so it reaches machines without integers', () => {
    const body = `FSLT TEMP[0].xy, CONST[0], CONST[1]
      OR TEMP[0].z, TEMP[0].xxxx, TEMP[0].yyyy
      NOT TEMP[0].w, TEMP[0].zzzz
      AND TEMP[1], TEMP[0], IMM[0].xxxx
      UIF TEMP[0].zzzz UCMP TEMP[1].x, TEMP[0].xxxx, CONST[2], IMM[0].xxxx ENDIF
      MOV OUT[0], TEMP[1]`;
    const source = fragment(body, 'IMM UINT32 {1065353216, 0, 0, 0}');
    expect(irOf(source)).not.toMatch(/Bits/);
    for (const target of ['r300', 'arb', 'webgl1']) {
      expect(runOnce(source, vectors('0 2 0 0 / 1 1 0 0 / 7 0 0 0'), { target })).toEqual([7, 0, 1, 0]);
    }
  });
});

describe('the interface', () => {
  const vertex = `VERT
    DCL IN[0] DCL IN[3] DCL OUT[0], POSITION DCL OUT[1], GENERIC[4] DCL OUT[2], GENERIC[5] DCL OUT[3], PSIZE
    DCL CONST[0][0] DCL CONST[2][1]
    MUL OUT[0], IN[0], CONST[0] MOV OUT[1], IN[3] MOV OUT[2], CONST[2][1] MOV OUT[3].x, IN[0]
    END`;
  const consumer = `FRAG
    DCL IN[0], GENERIC[4], CONSTANT DCL IN[1], GENERIC[5], PERSPECTIVE DCL IN[2], FACE, CONSTANT DCL OUT[0], COLOR
    DCL CONST[0] DCL SAMP[2] DCL SVIEW[2], 2D, UINT DCL TEMP[0]
    TEX TEMP[0], IN[1], SAMP[2], 2D UADD TEMP[0], TEMP[0], IN[0] U2F TEMP[0], TEMP[0]
    MAD OUT[0], TEMP[0], IN[2].xxxx, CONST[0]
    END`;

  test('is named by register, with ints only where bits reach an integer opcode', () => {
    const source = fragment('MOV TEMP[0], CONST[1]\nI2F TEMP[0], TEMP[0]\nMUL OUT[0], TEMP[0], CONST[2]');
    const { uniforms } = compile(source, { target: 'webgl2' }).reflection;
    expect(namesOf(uniforms)).toEqual(['vec4 CONST[0]', 'ivec4 CONST[1]', 'vec4 CONST[2]', 'vec4 CONST[3]']);
  });

  test('takes integer varyings from the fragment stage, and keeps the constants of two stages apart', () => {
    const program = link([{ source: vertex }, { source: consumer }], { target: 'webgl2' });
    const { attributes, uniforms, samplers } = program.reflection;
    expect(attributes).toMatchObject([
      { name: 'IN[0]', type: 'vec4', location: 0 },
      { name: 'IN[3]', type: 'ivec4', location: 3 },
    ]);
    expect(namesOf(uniforms)).toEqual(['vec4 vertex.CONST[0]', 'vec4 vertex.CONST[2][1]', 'vec4 fragment.CONST[0]']);
    expect(samplers).toMatchObject([{ name: 'fragment.SAMP[2]', type: 'usampler2D', unit: 2 }]);
    expect(program.vertex.code).toMatch(/flat out .*ivec4/);
    expect(program.vertex.code).toContain('gl_PointSize');
    expect(program.fragment.code).toContain('gl_FrontFacing');
  });

  test('keeps every register in TGSI output', () => {
    const declared = (text) => text.match(/DCL (IN|OUT|SAMP|SVIEW)\[\d+\](, [\w[\]]+)*/g).sort();
    for (const source of [vertex, consumer]) {
      expect(declared(compile(source, { target: 'tgsi' }).code)).toEqual(declared(source));
    }
    expect(compile(vertex, { target: 'tgsi' }).code).toContain('MOV OUT[2], CONST[2][1]');
  });

  test('gives the state rewrites its colours, and adds to TGSI output only the registers that they need', () => {
    const source = `FRAG
      DCL IN[0], COLOR, LINEAR, CENTROID DCL IN[1], FACE, CONSTANT DCL OUT[0], COLOR DCL OUT[1], POSITION
      MUL OUT[0], IN[0], IN[1].xxxx MOV OUT[1].z, IN[0].wwww END`;
    const { code, reflection } = compile(source, { target: 'tgsi', twoSidedColor: true, forceAlphaOne: true });
    expect(code.match(/DCL IN.*/g).sort()).toEqual([
      'DCL IN[0], COLOR, LINEAR, CENTROID',
      'DCL IN[1], FACE, CONSTANT',
      'DCL IN[2], BCOLOR, LINEAR, CENTROID',
    ]);
    expect(code.match(/OUT\[1\]\.\w+/g)).toEqual(['OUT[1].z']);
    expect(code).toMatch(/MOV OUT\[0\]\.w, IMM/);
    expect(reflection.outputs).toHaveLength(1);
  });

  test('keeps the base of an indexed temporary inside its array in TGSI output', () => {
    const body = `MOV TEMP[4], CONST[1] MOV TEMP[5], CONST[2] UADD TEMP[0].x, CONST[0], IMM[0].wwww
      UARL ADDR[0].x, TEMP[0] MOV OUT[0], TEMP[ADDR[0].x+4](1)`;
    const { code } = compile(fragment(body, `DCL ADDR[0] DCL TEMP[4..5], ARRAY(1) ${INTEGERS}`), { target: 'tgsi' });
    const [, first] = /TEMP\[(\d+)\.\.\d+\], ARRAY/.exec(code);
    expect(Number(/TEMP\[ADDR\[0\]\.x([-+]\d+)?\]/.exec(code)[1] ?? 0)).toBe(Number(first));
  });

  test('keeps the bits of an integer output in TGSI output', () => {
    expect(compile(fragment('MOV OUT[0], IMM[0]', INTEGERS), { target: 'tgsi' }).code).toMatch(/4294967295|0xffffffff/);
  });
});

describe('the text', () => {
  const body = '  0: MAD_SAT OUT[0].xy, -|CONST[0].wzyx|, IMM[0], CONST[1]';
  const source = fragment(body, 'IMM[0] FLT32 {0x3f000000, 1e-3, 0, -2.}');

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', (text) => `\uFEFF${text}`],
    ['tabs and no last newline', (text) => text.replaceAll(' ', '\t').trimEnd()],
    ['lower case', (text) => text.toLowerCase()],
  ])('reads the same with %s', (_, save) => {
    expect(compile(save(source), { target: 'tgsi' }).code).toBe(compile(source, { target: 'tgsi' }).code);
  });

  test.each([
    ['FOO TEMP[0], CONST[0]', 1, "'FOO' is no opcode"],
    ['ADD TEMP[0], CONST[0] NOP', 23, 'ADD takes 3 registers'],
    ['MOV TEMP[0], CONST[0], CONST[1]', 22, 'MOV takes 2 registers'],
    ['MOV TEMP[9], CONST[0]', 1, "TEMP[9] is not declared; add 'DCL TEMP[9]'"],
    ['MOV CONST[0], CONST[1]', 5, 'CONST registers cannot be written'],
    ['MOV TEMP[0].yx, CONST[0]', 12, "'yx' is no write mask"],
    ['MOV TEMP[0], CONST[0].xy', 22, "'xy' is no swizzle"],
    ['MOV TEMP[0], CONST[99999]', 20, 'use at most 4095'],
    ['ELSE', 1, 'this ELSE has no IF'],
    ['BGNLOOP', 1, 'never closed; add ENDLOOP'],
    ['BRK', 1, 'this BRK is in no BGNLOOP or SWITCH'],
    ['CAL :7', 1, 'this CAL names no subroutine'],
    ['TEX TEMP[0], CONST[0], SAMP[0], 4D', 33, 'expected a texture target'],
    ['IMM FLT32 {1, 2, 3}', 1, 'give 4 values'],
    ['DCL TEMP[2]', 1, 'TEMP[2] is declared twice'],
    ['BGNLOOP '.repeat(201), 1601, 'nested over 200 deep'],
  ])('has a located error (%#)', (text, column, message) => {
    expect(check(fragment(text))).toMatchObject([{ line: 6, column, message: expect.stringContaining(message) }]);
  });

  test('cannot have a subroutine that calls itself', () => {
    expect(() => compile(`${fragment('CAL :2')}BGNSUB CAL :2 ENDSUB`, { target: 'tgsi' })).toThrow(/recurs|itself/);
  });
});

test.each([
  ['SFL OUT[0], CONST[0], -CONST[1].wzyx', [0, 0, 0, 0]],
  ['STR OUT[0], CONST[0], CONST[1]', [1, 1, 1, 1]],
  ['STR OUT[0]\nSFL_SAT OUT[0].yw', [1, 0, 1, 0]],
  ['MOV OUT[0], CONST[0]\nSTR OUT[0].z, TEMP[0], CONST[1]', [5, 6, 1, 8]],
])('SFL and STR take their two sources, or none: %s', (body, lanes) => {
  expect(runOnce(tgsi('fragment', body), [[5, 6, 7, 8]])).toEqual(lanes);
});

test('an empty .tgsi file is told that it needs a header', () => {
  expect(() => compile('', { fileName: 'empty.tgsi', target: 'tgsi' })).toThrow('expected VERT or FRAG');
});
