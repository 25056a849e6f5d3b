// The Radeon targets as the real chips are: their words, their constants, and what they cost or lack.

import { describe, expect, test } from 'vitest';
import { CompileError, check, compile, link, profileOf } from '../../../src/compiler/index.ts';
import { render, runShaderTest } from '../../../src/execute/index.ts';
import { DecodeError, disassemble, encodeConstants } from '../../../src/radeon/index.ts';
import { idealised } from '../../../src/targets/radeon.ts';
import { faultsOfWords } from './words.ts';

const PASS_THROUGH = 'void main() { gl_Position = gl_Vertex; }';
const WHITE = 'void main() { gl_FragColor = vec4(1.0); }';

const sourcesOf = (vertex, fragment) => [
  { source: vertex, stage: 'vertex' },
  { source: fragment, stage: 'fragment' },
];

function build(target, vertex, fragment, options = {}) {
  const program = link(sourcesOf(vertex, fragment), { target, binary: true, ...options });
  expect(faultsOfWords(program)).toEqual([]);
  return program;
}

/** Each address with the words that type-0 packets send to it. It shares no code with the encoder. */
function writesIn(stream) {
  const writes = {};
  for (let at = 0; at < stream.length; ) {
    const header = stream[at++];
    expect(header >>> 30).toBe(0);
    for (let word = 0; word <= header >>> 16; word++) {
      const address = 4 * ((header & 0x1fff) + (header & 0x8000 ? 0 : word));
      writes[address] = [...(writes[address] ?? []), stream[at++]];
    }
  }
  return writes;
}

const packet = (address, ...words) => [((words.length - 1) << 16) | (address / 4), ...words];
const upload = (port, ...words) => [((words.length - 1) << 16) | 0x8000 | (port / 4), ...words];

const drawn = (target, vertex, fragment, commands, options = {}) =>
  runShaderTest(
    `[require]\nGLSL >= 1.10\nSIZE 16 8\n[vertex shader]\n${vertex}\n[fragment shader]\n${fragment}\n[test]\n${commands}`,
    {
      target,
      ...options,
    },
  );

// The expected words are those that Mesa 22.3.6 submits for the same instructions.
describe('the words', () => {
  const COPYING = [
    'varying vec4 v; void main() { gl_Position = gl_Vertex; v = gl_Vertex; }',
    'varying vec4 v; void main() { gl_FragColor = v; }',
  ];

  test('of a program that copies, on R300', () => {
    const { binary } = build('r300', ...COPYING);
    expect(binary.inputs).toEqual([0]);
    const writes = writesIn(binary.commands);
    expect(writes[0x2208].filter((_, at) => at % 4 < 2)).toEqual([0x00f02203, 0x00d10001, 0x00f00203, 0x00d10001]);
    expect([0x2080, 0x2090, 0x2094, 0x4300, 0x4310, 0x4330].flatMap((address) => writes[address])).toEqual([
      0x0030045a, 1, 4, 0x00040004, 0x00d10000, 8,
    ]);
    expect([0x461c, 0x46c0, 0x47c0, 0x48c0, 0x49c0].flatMap((address) => writes[address])).toEqual([
      0x00400000, 0x1c000000, 0x01000000, 0x00050a80, 0x00040889,
    ]);
  });

  test('of a program that copies, on R500', () => {
    const writes = writesIn(build('r500', ...COPYING).binary.commands);
    expect([0x2080, 0x4074, 0x4320, 0x4600, 0x4604].flatMap((address) => writes[address])).toEqual([
      0x00b0085a, 0x000c2040, 0x10, 2, 1,
    ]);
    expect(writes[0x4254]).toEqual([0x00078005, 0x08020000, 0x08020000, 0x00db0220, 0x00c0c000, 0x20490000]);
  });

  test('of a fragment loop with a break', () => {
    const fragment =
      'uniform float n; void main() { float x = 0.5; for (int i = 0; i < 200; i++) x = fract(x * n); gl_FragColor = vec4(x); }';
    const writes = writesIn(build('r500', PASS_THROUGH, fragment).binary.commands);
    const slots = Array.from({ length: writes[0x4254].length / 6 }, (_, at) =>
      writes[0x4254].slice(6 * at, 6 * at + 6),
    );
    const flow = slots.flatMap(([first, , behaviour, jump], at) =>
      (first & 3) === 2 ? { at, behaviour, target: jump >> 16 } : [],
    );
    expect(flow.map(({ behaviour }) => behaviour)).toEqual([
      0x10000001, 0x12000f00, 0x1401ff05, 0x01010020, 0x1000ff22,
    ]);
    const [start, , , endIf, end] = flow.map(({ at }) => at);
    expect(flow.map(({ target }) => target)).toEqual([end, endIf + 1, end + 1, endIf + 1, start + 1]);
    expect([writes[0x4624], writes[0x4c00]]).toEqual([[0x80000000], [255]]);
  });

  test('rasterise a constant colour where there is no varying', () => {
    const writes = writesIn(build('r500', PASS_THROUGH, WHITE).binary.commands);
    expect([0x4300, 0x4074, 0x4320].flatMap((address) => writes[address])).toEqual([0x00040080, 0x30000000, 0]);
  });

  test('name the location behind each vertex input', () => {
    const vertex = 'attribute vec4 unread, p; void main() { gl_Position = p + gl_Color; }';
    const { binary, reflection } = build('r300', vertex, WHITE);
    const locationOf = (wanted) => reflection.attributes.find(({ name }) => name === wanted).location;
    expect(binary.inputs).toEqual([locationOf('gl_Color'), locationOf('p')]);
  });

  test('of one stage come with a warning that the routing is missing', () => {
    const shader = compile(WHITE, { target: 'r300', stage: 'fragment', binary: true });
    expect(faultsOfWords({ fragment: shader, binary: shader.binary })).toEqual([]);
    expect(shader.warnings).toMatchObject([{ message: expect.stringContaining('lack the routing') }]);
  });

  test('are given only on request, and only for a profile with an encoding', () => {
    expect(link(sourcesOf(PASS_THROUGH, WHITE), { target: 'r500' })).not.toHaveProperty('binary');
    for (const target of ['webgl2', idealised(profileOf('r500'))])
      expect(() => build(target, PASS_THROUGH, WHITE)).toThrow(/has no binary/);
  });

  test('are refused for a profile that claims an opcode which the chip lacks', () => {
    const target = profileOf('r300');
    target.vertex.costs.floor = 1;
    const vertex = 'void main() { gl_Position = floor(gl_Vertex); }';
    expect(link(sourcesOf(vertex, WHITE), { target }).vertex.code).toContain('FLR');
    expect(() => build(target, vertex, WHITE)).toThrow(/has FLR, which the chip lacks/);
  });
});

describe('the disassembler', () => {
  const vertexStream = (...code) => [
    ...packet(0x2080, 0x00b0085a),
    ...packet(0x2090, 1, 0),
    ...packet(0x22d0, (code.length / 4 - 1) << 20),
    ...packet(0x22dc, 0),
    ...packet(0x2200, 0),
    ...upload(0x2208, ...code),
  ];

  test("reads Mesa's words, past fillers and commands", () => {
    const stream = vertexStream(
      ...[0x0c104009, 0x01ff0000, 0x01ff0002, 0x01248002],
      ...[0x0080c012, 0x00ffe0c0, 0x003fe040, 0x01248040],
      ...[0, 0, 0, 0],
      ...[0x0cf02080, 0x00000080, 0x00d10060, 0x00d10020],
    );
    expect(disassemble([0x80000000, ...stream, 0xc0003400, 0x00040015]).vertex).toContain(
      [
        '  0: (p) SGE TEMP[2].x, TEMP[0].x___, CONST[0].x___',
        '  1: PUSH_NE TEMP[6].w, TEMP[6].___w, TEMP[2].___x',
        '  2: NOP',
        '  3: (p) MAD2 TEMP[1], TEMP[4].xxxx, TEMP[3].xyzw, TEMP[1].xyzw',
      ].join('\n'),
    );
  });

  test.each([
    [[], 'load no vertex program'],
    [[0x40000000], 'is of type 1'],
    [[0x80000000, 1.5], 'word 1 is 1.5'],
    [new Uint8Array(8), 'the stream is bytes'],
    [{ commands: [] }, 'no array of words'],
    [packet(0x2080, 1, 2).slice(0, 2), 'has 2 words, and the stream ends after 1'],
    [upload(0x2208, 1), 'written before its position'],
    [packet(0x22d0, 0), 'vertex slot 0 is never uploaded'],
    [vertexStream(0x00f0023f, 0, 0, 0), 'vertex slot 0 has the unknown vector opcode 63'],
    [vertexStream(0x10f00203, 0, 0, 0), 'bits 0x10000000 have no known meaning'],
    [packet(0x4600, 0), 'register 0x4608, which is never written'],
  ])('says what is wrong with bad words (%#)', (stream, message) => {
    expect(() => disassemble(stream)).toThrow(DecodeError);
    expect(() => disassemble(stream)).toThrow(message);
  });

  test.each(['r300', 'r500'])('on %s, throws nothing but a DecodeError whichever word is spoilt', (target) => {
    const loop = target === 'r500' ? 'for (float x = 0.0; x < v.x; x++)' : '';
    const { commands } = build(
      target,
      `varying vec4 v; void main() { gl_Position = gl_Vertex; v = gl_Color; ${loop} gl_Position *= v; }`,
      `uniform sampler2D s; varying vec4 v; void main() { vec4 c = v; ${loop} c = texture2D(s, c.xy) * v; gl_FragColor = c; }`,
    ).binary;
    const errors = [...commands.keys()].flatMap((at) => {
      try {
        disassemble(commands.with(at, commands[at] ^ (Math.imul(at + 1, 0x9e3779b1) >>> (at % 29))));
        return [];
      } catch (error) {
        return error;
      }
    });
    expect(errors.filter((error) => !(error instanceof DecodeError))).toEqual([]);
    expect(errors.length).toBeGreaterThan(commands.length / 5);
  });
});

describe('encodeConstants', () => {
  const VERTEX = 'uniform vec4 u; void main() { gl_Position = gl_Vertex * u; }';
  const FRAGMENT = 'uniform vec4 x; uniform int n; void main() { gl_FragColor = x * float(n) + 0.3; }';
  const constantsFor = (chip, values) => encodeConstants(build(chip, VERTEX, FRAGMENT).reflection, values, chip);

  test("cuts R300's fragment constants to 24 bits, without wrapping", () => {
    const writes = writesIn(constantsFor('r300', { u: [1, 2, 3, 4], x: [1, -1.5 - 2 ** -17, 1e30, 1e-20] }));
    expect([0x4c00, 0x4c04, 0x4c08, 0x4c0c].flatMap((address) => writes[address])).toEqual([
      0x3f0000, 0xbf8000, 0x7effff, 0,
    ]);
    expect([writes[0x2200], writes[0x2208]]).toEqual([[512], [0x3f800000, 0x40000000, 0x40400000, 0x40800000]]);
  });

  test("loads R500's through the port, with the program's literals", () => {
    const writes = writesIn(constantsFor('r500', { x: [1, 2, 3, 1e30], n: 200001 }));
    expect([writes[0x2200], writes[0x4250]]).toEqual([[1024], [0x10000]]);
    const floats = [...new Float32Array(Uint32Array.from(writes[0x4254]).buffer)];
    expect(floats).toEqual(expect.arrayContaining([1, 2, 3, 1e30, 200001, 0.3].map(Math.fround)));
  });

  test('refuses an integer that 24 bits do not hold', () => {
    expect(() => constantsFor('r300', { n: 131072 })).not.toThrow();
    expect(() => constantsFor('r300', { n: 200001 })).toThrow(/'n'.*up to 131072/);
  });

  test('gives packets that the disassembler lists', () => {
    const { binary, reflection } = build('r300', VERTEX, FRAGMENT);
    const stream = [...binary.commands, ...encodeConstants(reflection, { x: [1, -2.5, Infinity, 0] }, 'r300')];
    expect(disassemble(stream).fragment).toContain('LITERAL CONST[0] {1.0, -2.5, 0x7f800000, 0.0}');
  });
});

describe('gl_FragCoord', () => {
  const FRAGMENT = 'void main() { gl_FragColor = vec4(equal(gl_FragCoord.xy, vec2(11.5, 2.5)), gl_FragCoord.zw); }';

  test.each(['r300', 'r500'])('on %s is the exact centre of the pixel, under perspective', (target) => {
    const vertex = 'void main() { gl_Position = vec4(gl_Vertex.xy, 0.5, 1.0) * (3.0 + gl_Vertex.x); }';
    const commands = 'draw rect -1 -1 2 2\nprobe rgba 11 2 1 1 0.75 0.3203\nprobe rgba 3 7 0 0 0.75 0.4453';
    expect(drawn(target, vertex, FRAGMENT, commands)).toMatchObject({ outcome: 'pass' });
    const program = build(target, vertex, FRAGMENT);
    expect(program.reflection.uniforms).toMatchObject([{ name: 'viewport_', type: 'vec4' }]);
    expect(program.fragment.code).toContain('ROUTE TEMP[0], LANES 0 1 2 3');
    expect(program.warnings).toEqual([]);
  });

  test('works in a fragment stage by itself, whose varyings tell the vertex stage to supply it', () => {
    const { data } = render(FRAGMENT, { target: 'r300', width: 16, height: 4 });
    expect([...data.subarray(4 * (16 + 11), 4 * (16 + 13))]).toEqual([255, 255, 128, 255, 0, 255, 128, 255]);
    const { reflection, warnings } = compile(FRAGMENT, { target: 'r300', stage: 'fragment' });
    expect(warnings[0].message).toContain('varyingLocations');
    const varyingLocations = Object.fromEntries(reflection.varyings.map(({ name, location }) => [name, location]));
    expect(compile(PASS_THROUGH, { target: 'r300', stage: 'vertex', varyingLocations }).code).toContain('GENERIC[0]');
  });
});

describe('the two sides', () => {
  const VERTEX = 'void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0.25); gl_BackColor = vec4(2.0); }';
  const both = (front, back) =>
    `draw rect -1 -1 1 2\ndraw rect 1 -1 -1 2\nprobe rgba 2 2 ${front}\nprobe rgba 12 2 ${back}`;
  const COLORED = 'void main() { gl_FragColor = gl_Color * 0.5; }';

  test.each(['r300', 'r500'])("on %s take the rasteriser's back colours, only if asked to", (target) => {
    const present = (options) => writesIn(build(target, VERTEX, COLORED, options).binary.commands)[0x2090];
    expect([present({ twoSidedColor: true }), present({})]).toEqual([[0b11111], [0b11]]);
    const commands = both('0.125 0.125 0.125 0.125', '0.5 0.5 0.5 0.5');
    expect(drawn(target, VERTEX, COLORED, commands, { twoSidedColor: true })).toMatchObject({ outcome: 'pass' });
  });

  test('on R500 are chosen in the shader where that reads the facing too', () => {
    const fragment = 'void main() { gl_FragColor = vec4(gl_Color.rgb * 0.5, gl_FrontFacing); }';
    const { vertex, fragment: listing } = build('r500', VERTEX, fragment, { twoSidedColor: true });
    expect(vertex.code).toMatch(/EXPORT RESULT\[2\], LANES[\s\S]*_SAT RESULT\[2\]/);
    expect(listing.code).toContain('FACING');
    const commands = both('0.125 0.125 0.125 1', '0.5 0.5 0.5 0');
    expect(drawn('r500', VERTEX, fragment, commands, { twoSidedColor: true })).toMatchObject({ outcome: 'pass' });
  });
});

describe("R500's vertex loops", () => {
  const looping = (body) =>
    `uniform int n; uniform vec4 k; void main() { vec4 p = gl_Vertex; ${body} gl_Position = p; }`;
  const loop = (bound, body = 'p = fract(p.yzwx + k);') => `for (int i = 0; i < ${bound}; i++) { ${body} }`;
  const turnsOf = (body) => {
    const { vertex, warnings } = build('r500', looping(body), WHITE);
    const numbers = (text, pattern) => [...text.matchAll(pattern)].map(([, number]) => Number(number));
    return [
      numbers(vertex.code, /BGNLOOP (\d+)/g),
      numbers(warnings.map(({ message }) => message).join(), /after (\d+) turns/g),
    ];
  };

  test.each([
    ['one whose end is known takes just its turns', loop(100), [101], []],
    ['one whose end is not known is doubled', loop('n'), [255, 255], [64770]],
    ['two nested are not', loop('n', loop('n')), [255, 255], [255, 255]],
    [
      'four nested share the same budget',
      loop('n', loop('n', loop('n', loop('n')))),
      [15, 16, 16, 16],
      [15, 16, 16, 16],
    ],
    ['a known one leaves less for those in it', loop(100, loop('n')), [101, 2, 255], [508]],
  ])('%s', (_, body, turns, warned) => {
    expect(turnsOf(body)).toEqual([turns, warned]);
  });

  test('are doubled only while there are flow entries', () => {
    const [turns, warned] = turnsOf(loop('n').repeat(9));
    expect([turns.length, warned]).toEqual([16, [...Array(7).fill(64770), 255, 255]]);
  });

  test('that are more than the flow entries have no binary', () => {
    expect(() => turnsOf(loop('n').repeat(17))).toThrow('needs 17 loops, and the limit of r500 is 16');
  });
});

describe("R300's fragment floats", () => {
  const painting = (color) =>
    `#version 130\nuniform ivec4 n, d; uniform vec4 x;\nvoid main() { gl_FragColor = vec4(${color}); }`;
  const pixel = (color, uniforms, target = 'r300') => [
    ...render(painting(color), { target, uniforms, width: 1, height: 1 }).data,
  ];

  test('have 17 bits in the executor too', () => {
    const uniforms = { x: [200001, 1 + 2 ** -17, 1e30, 1e-30] };
    const color = 'x.x - 200000.0, (x.y - 1.0) * 131072.0, x.z * 1e-18 * 1e-3 > 1.0, x.w > 0.0';
    expect([pixel(color, uniforms), pixel(color, uniforms, 'r500')]).toEqual([
      [0, 0, 0, 0],
      [255, 255, 255, 255],
    ]);
  });

  test('divide 16-bit integers exactly', () => {
    const [n, d] = [
      [65535, -65534, 41, 60731],
      [3, 7, 41, 60732],
    ];
    expect(pixel('equal(n / d, ivec4(21845, -9362, 1, 0))', { n, d })).toEqual([255, 255, 255, 255]);
  });

  test('floor a small negative number to a whole one', () => {
    expect(pixel('equal(floor(x) + 1.0, vec4(0))', { x: [-0.499996, -0.3, -1e-6, -1] })).toEqual([255, 255, 255, 255]);
  });

  test.each([
    ['min(x, 1e30)', '1e+30 becomes 1.84e+19'],
    ['x + 1e-30', '1e-30 becomes 2.17e-19'],
    ['x * 200001.0', '200001 becomes 200000'],
  ])('get a warning for %s', (color, message) => {
    const { warnings } = build('r300', `#version 130\n${PASS_THROUGH}`, painting(color));
    expect(warnings).toMatchObject([{ line: 3, message: expect.stringContaining(message) }]);
  });
});

describe('NaN and infinity', () => {
  const DIVIDING = 'uniform vec2 x; void main() { gl_FragColor = vec4(x.x / x.y); }';
  const TESTING = '#version 130\nuniform vec4 x; void main() { gl_FragColor = vec4(isnan(x.xy), isinf(x.zw)); }';

  test("R500's fragment unit has IEEE products only for a language that knows of NaN", () => {
    const [old, modern] = ['120', '130'].map((version) =>
      build('r500', PASS_THROUGH, `#version ${version}\n${DIVIDING}`),
    );
    expect([old, modern].map(({ binary }) => writesIn(binary.commands)[0x4600])).toEqual([[2], [0]]);
    expect([old, modern].map(({ fragment }) => fragment.code.includes('MATH IEEE'))).toEqual([false, true]);
  });

  test('isnan gets a warning where 0 / 0 is 0', () => {
    expect(build('r500', PASS_THROUGH, TESTING).warnings).toEqual([]);
    expect(build('r300', PASS_THROUGH, TESTING).warnings).toMatchObject([
      { line: 2, message: expect.stringContaining('0.0 / 0.0 is 0') },
    ]);
  });

  test.each(['r300', 'r500'])('on %s they are told without CMP, which may take NaN either way', (target) => {
    expect(build(target, PASS_THROUGH, TESTING).fragment.code).not.toContain('CMP');
    const pixel = (x) => [...render(TESTING, { target, uniforms: { x }, width: 1, height: 1 }).data];
    expect(pixel([Number.NaN, Infinity, -Infinity, Number.NaN])).toEqual([255, 0, 255, 0]);
    expect(pixel([0, -1e18, 1e18, 0])).toEqual([0, 0, 0, 0]);
  });
});

describe('an index that is converted from a float', () => {
  const COLORED = 'void main() { gl_FragColor = gl_Color; }';
  const indexing = (color) => `uniform float x; uniform vec4 a[3];
    void main() { gl_Position = gl_Vertex; int i = int(x); gl_FrontColor = ${color}; }`;
  const giving = (x, color) => `uniform vec4 a[0] 0.5 0 0 0\nuniform vec4 a[1] 0 0.5 0 0\nuniform vec4 a[2] 0 0 0.5 0
uniform float x ${x}\ndraw rect -1 -1 2 2\nprobe all rgba ${color}`;

  test('costs nothing on R500 where it cannot be negative', () => {
    expect(build('r500', indexing('a[i] + a[i + 1]'), COLORED).vertex.code).toMatch(/0: ARL ADDR\[0\].x, \|CONST/);
  });

  test.each(['r300', 'r500', 'arb'])('is still rounded towards zero on %s', (target) => {
    for (const [color, x, expected] of [
      ['a[i] + a[i + 1]', -0.75, '0.5 0.5 0 0'],
      ['a[i] + a[i + 1]', 1.75, '0 0.5 0.5 0'],
      ['(i < 0 ? vec4(0.25) : a[i]) + a[i + 1]', -1.5, '0.75 0.25 0.25 0.25'],
    ])
      expect(drawn(target, indexing(color), COLORED, giving(x, expected))).toMatchObject({ outcome: 'pass' });
  });
});

describe('a program that only the real chip cannot run', () => {
  const names = [...'abcdefgh'];
  const EIGHT = `varying vec4 ${names};`;
  const sixteen = [...'abcdefghijklmnop'];
  const manyAttributes = `attribute vec4 ${sixteen}; void main() { gl_Position = gl_Vertex + ${sixteen.join(' + ')}; }`;
  const chain = `vec4 x = gl_FragCoord.yxyx; ${'x = x * x + 0.5;'.repeat(62)} gl_FragColor = x;`;

  test.each([
    ['r300', PASS_THROUGH, 'void main() { gl_FragColor = vec4(gl_FrontFacing); }', {}, 'no input for gl_FrontFacing'],
    ['r300', PASS_THROUGH, 'uniform int n; void main() { gl_FragColor = vec4(n == 200001); }', {}, 'only up to 131072'],
    [
      'r300',
      PASS_THROUGH,
      '#version 120\nuniform int n = 200001; void main() { gl_FragColor = vec4(n); }',
      {},
      'needs 200001',
    ],
    ['r300', manyAttributes, WHITE, {}, 'reads 17 attributes'],
    ['r300', PASS_THROUGH, `void main() { ${chain} }`, {}, 'arithmetic instructions, and the limit of r300 is 64'],
    [
      'r300',
      `#version 400\n${PASS_THROUGH.replace('gl_Vertex', 'vec4(1)')}`,
      '#version 400\nuniform float x; out vec4 c; void main() { c = vec4(double(x) + 0.1lf); }',
      { doubles: 'fast' },
      'fast doubles need two of 32 bits',
    ],
    [
      'r500',
      `${EIGHT} void main() { gl_Position = ${names.join(' = ')} = gl_Vertex; }`,
      `${EIGHT} void main() { gl_FragColor = gl_FragCoord + ${names.join(' + ')}; }`,
      {},
      '8 varyings',
    ],
  ])('is refused with a binary, and warned of without (%#)', (target, vertex, fragment, options, reason) => {
    expect(() => build(target, vertex, fragment, options)).toThrow(CompileError);
    expect(() => build(target, vertex, fragment, options)).toThrow(reason);
    const program = link(sourcesOf(vertex, fragment), { target, ...options });
    expect(program.fragment.code).toMatch(/^LISTING/);
    expect(program.warnings).toMatchObject([{ severity: 'warning', message: expect.stringContaining(reason) }]);
  });

  test('is no error to check either', () => {
    expect(check('void main() { gl_FragColor = vec4(gl_FrontFacing); }', { target: 'r300' })).toMatchObject([
      { severity: 'warning' },
    ]);
  });
});
